#include <algorithm>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"

namespace vcop::debugger {
namespace {

std::vector<std::string> expression_words(const Debugger& debugger) {
  std::vector<std::string> words = debugger.scope().names();
  for (int v = 0; v < isa::vector_count; ++v) words.push_back("V" + std::to_string(v));
  for (int a = 0; a < isa::agen_count; ++a) words.push_back("A" + std::to_string(a));
  for (int i = 1; i <= isa::loop_count; ++i) words.push_back("I" + std::to_string(i));
  return words;
}

/// The words that may follow the complete operands in `before`.
std::vector<std::string> operand_words(const Debugger& debugger, const CommandInfo& command,
                                       std::string_view before) {
  using enum CommandInfo::Takes;
  if (command.takes == Names || (command.takes == Place && !before.empty())) {
    return expression_words(debugger);
  }
  if (command.run == handlers::view && !before.empty()) return names_of(buffer_styles);
  if (!before.empty()) return {};
  switch (command.takes) {
    case Place: return labels(debugger.session().program());
    case Loop: return {"I1", "I2", "I3", "I4", "tile"};
    case Buffer: return names_of(debugger.session().program().buffers);
    case Topic: return handlers::help_topics();
    case Subject: return handlers::info_subjects();
    case Radix: return names_of(radixes);
    case PaneKind: return names_of(pane_kinds);
    default: return {};
  }
}

}  // namespace

Completions complete(const Debugger& debugger, std::string_view line) {
  const std::size_t first = std::min(line.find_first_not_of(' '), line.size());
  Completions found{first};
  if (line.find(' ', first) == std::string_view::npos) {
    for (const CommandInfo& command : commands()) found.words.emplace_back(command.name);
  } else {
    const std::string_view name = split_word(line).first;
    const CommandInfo* command = find_command(name.substr(0, name.find('/')));
    if (command == nullptr) return found;
    const bool takes_topic = command->takes == CommandInfo::Takes::Topic;
    found.start = line.size();
    while (base::continues_name(line[found.start - 1]) ||
           (takes_topic && (line[found.start - 1] == '-' || line[found.start - 1] == '.'))) {
      --found.start;
    }
    found.words = operand_words(debugger, *command, split_word(line.substr(0, found.start)).second);
  }
  const std::string_view typed = line.substr(found.start);
  const auto starts = [&](const std::string& word) { return word.starts_with(typed); };
  // Letter case counts only while something matches with it.
  const bool exact = std::ranges::any_of(found.words, starts);
  std::erase_if(found.words, [&](const std::string& word) {
    return exact ? !starts(word) : !base::same_word(typed, std::string_view(word).substr(0, typed.size()));
  });
  std::ranges::sort(found.words);
  found.words.erase(std::unique(found.words.begin(), found.words.end()), found.words.end());
  return found;
}

}  // namespace vcop::debugger
