// From a line to a row of the table.

#include <algorithm>

#include "base/words.hpp"
#include "debugger/commands/table.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger {
namespace {

bool is_start_of(std::string_view word, std::string_view whole) {
  return !word.empty() && base::same_word(word, whole.substr(0, word.size()));
}

bool has_alias(const CommandInfo& command, std::string_view word) {
  for (std::string_view rest = command.aliases; !rest.empty(); rest = split_word(rest).second) {
    if (base::same_word(split_word(rest).first, word)) return true;
  }
  return false;
}

std::vector<std::string> commands_starting(std::string_view word) {
  std::vector<std::string> names;
  for (const CommandInfo& command : commands()) {
    if (word.empty() || is_start_of(word, command.name)) names.emplace_back(command.name);
  }
  return names;
}

[[noreturn]] void reject_command(std::string_view word) {
  const std::vector<std::string> possible = commands_starting(word);
  if (!possible.empty()) fail("{} could be {}", base::quote(word), base::listed(possible, "or"));
  const std::string advice = base::suggestion(word, commands_starting({}));
  fail("there is no command {}{}", base::quote(word), advice.empty() ? "; 'help' lists them" : advice);
}

/// A comment starts with `#` at the start of a word, so that a file's name may hold one.
std::string_view without_comment(std::string_view line) {
  bool quoted = false;
  for (std::size_t n = 0; n < line.size(); ++n) {
    if (line[n] == '"') quoted = !quoted;
    if (line[n] == '#' && !quoted && (n == 0 || base::is_blank(line[n - 1]))) return line.substr(0, n);
  }
  return line;
}

}  // namespace

const CommandInfo* find_command(std::string_view word) {
  const std::vector<std::string> possible = commands_starting(word);
  const auto found = std::ranges::find_if(commands(), [&](const CommandInfo& command) {
    return base::same_word(command.name, word) || has_alias(command, word) ||
           (possible.size() == 1 && possible[0] == command.name);
  });
  return found == commands().end() ? nullptr : &*found;
}

ParsedCommand parse_command(std::string_view line) {
  line = base::trimmed(without_comment(line));
  if (line.empty()) return {};
  std::string_view word = split_word(line).first;
  word = word.substr(0, word.find('/', 1));
  ParsedCommand parsed{find_command(word), {}, base::trimmed(line.substr(word.size()))};
  if (parsed.command == nullptr) reject_command(word);
  if (parsed.text.starts_with('/') && parsed.command->operands.starts_with("[/")) {
    std::tie(parsed.format, parsed.text) = split_word(parsed.text.substr(1));
  }
  return parsed;
}

std::string_view ParsedCommand::required() const {
  if (text.empty()) reject(fmt::format("{} needs more", command->name));
  return text;
}

void ParsedCommand::expect_nothing() const {
  if (!text.empty()) fail("{} takes nothing after it, but found {}", command->name, base::quote(text));
}

void ParsedCommand::reject(std::string_view cause) const {
  fail("{}; the form is: {} {}", cause, command->name, command->operands);
}

std::pair<std::string_view, std::string_view> split_word(std::string_view text) {
  text = base::trimmed(text);
  const auto length = static_cast<std::size_t>(std::ranges::find_if(text, base::is_blank) - text.begin());
  return {text.substr(0, length), base::trimmed(text.substr(length))};
}

std::size_t find_choice(std::string_view word, std::span<const std::string> names, std::string_view what) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return is_start_of(word, name); });
  if (found != names.end()) return found - names.begin();
  fail("{} must be {}, but found {}{}", what, base::listed(names, "or"), base::quote(word),
       base::suggestion(word, names));
}

}  // namespace vcop::debugger
