#include <algorithm>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/commands/help_pages.hpp"
#include "debugger/core/error.hpp"
#include "isa/table.hpp"

namespace vcop::debugger::handlers {
namespace {

constexpr int help_width = 79;

void say_text(const Debugger& debugger, std::string_view text, Tone first_tone = Tone::Plain) {
  const base::SourceFile lines("", std::string(text));
  for (int n = 1; n <= lines.line_count(); ++n) {
    if (lines.line(n).empty()) continue;
    for (const StyledLine& line :
         StyledLine(lines.line(n), n == 1 ? first_tone : Tone::Plain).wrapped(help_width)) {
      debugger.say(line);
    }
  }
}

void list_commands(const Debugger& debugger) {
  for (const CommandInfo& command : commands()) {
    StyledLine line =
        StyledLine(split_word(command.aliases).first, Tone::Faint).pad(4).add(command.name, Tone::Name);
    debugger.say(line.add(" ").add(command.operands).pad(29).add(command.summary));
  }
  debugger.say({"There is also help on a COMMAND, VMADD, DS2, LAST_I4 or .rept, and on:", Tone::Faint});
  debugger.say({"expressions, keys, distributions, conditions and directives.", Tone::Faint});
}

void explain_command(const Debugger& debugger, const CommandInfo& command) {
  StyledLine heading = StyledLine(command.name, Tone::Name).add(" ").add(command.operands);
  if (!command.aliases.empty()) heading.add(fmt::format("   (also: {})", command.aliases), Tone::Faint);
  debugger.say(heading);
  say_text(debugger,
           base::upper(command.summary.substr(0, 1)) + std::string(command.summary.substr(1)) + ".");
  say_text(debugger, command.details);
  if (command.run == info) say_text(debugger, "The subjects are " + base::listed(info_subjects()) + ".");
}

void explain_instruction(const Debugger& debugger, const isa::Instruction& instruction) {
  debugger.say(StyledLine(isa::mnemonic(instruction), Tone::Name).add(" " + isa::syntax(instruction)));
  say_text(debugger, isa::meaning(instruction));
  const auto* operation = std::get_if<isa::Operation>(&instruction);
  if (operation == nullptr) return;
  const isa::OperationInfo& row = isa::info(operation->opcode);
  if (row.meaning.find_first_of("0123456789") < row.meaning.rfind('(')) {
    say_text(debugger, "sN(x) and uN(x) are the low N bits of x, signed and unsigned.");
  }
  if (row.multiplies()) {
    say_text(debugger, "scale is set by RND: round(n) or trunc(n), by 8, 15 or 16; or shl(1).");
  }
  if (row.delay > 0) say_text(debugger, "It has a delay slot: its result is ready one cycle late.");
}

/// Lists a table of the parts of mnemonics.
void list_suffixes(const Debugger& debugger, const auto& rows) {
  for (const auto& row : rows) {
    debugger.say(StyledLine("  ").add(row.name, Tone::Name).pad(13).add(row.meaning));
  }
}

/// Explains each distribution and condition of that name.
bool explain_suffix(const Debugger& debugger, std::string_view name) {
  bool found = false;
  const auto explain = [&](const auto& rows, std::string_view kind) {
    for (const auto& row : rows) {
      if (row.name != name) continue;
      say_text(debugger, fmt::format("{}, {}\n{}", row.name, kind, row.meaning), Tone::Name);
      found = true;
    }
  };
  explain(isa::load_distributions(), "for a load from the elements m");
  explain(isa::store_distributions(), "for a store to the elements m");
  explain(isa::conditions(), "a condition");
  return found;
}

void list_distributions(const Debugger& debugger) {
  debugger.say({"Of loads, from the elements m:", Tone::Strong});
  list_suffixes(debugger, isa::load_distributions());
  debugger.say({"Of stores, to the elements m:", Tone::Strong});
  list_suffixes(debugger, isa::store_distributions());
}

void list_conditions(const Debugger& debugger) {
  debugger.say({"A VINIT, a store or a VCMOV happens:", Tone::Strong});
  list_suffixes(debugger, isa::conditions());
}

void list_directives(const Debugger& debugger) {
  for (const HelpPage& page : directive_pages()) {
    debugger.say(StyledLine(page.text.substr(0, page.text.find('\n'))));
  }
}

struct HelpList {
  std::string_view name;
  void (*say)(const Debugger&);
};
constexpr auto help_lists = std::to_array<HelpList>({{"distributions", list_distributions},
                                                     {"conditions", list_conditions},
                                                     {"directives", list_directives}});

/// A stem such as VLD or VSTH stands for a family, whose suffixes it lists.
bool explain_family(const Debugger& debugger, const std::string& stem) {
  std::vector<const isa::Form*> members;
  for (const isa::Form& form : isa::forms()) {
    if (form.mnemonic.starts_with(stem)) members.push_back(&form);
  }
  if (members.empty() || stem.size() < 3) return false;
  const isa::Instruction& example = members[0]->instruction;
  explain_instruction(debugger, example);
  if (members.size() > 1) {
    say_text(debugger, fmt::format("It is one of {} that start with {}, up to {}.", members.size(), stem,
                                   members.back()->mnemonic));
    if (std::holds_alternative<isa::Load>(example)) list_suffixes(debugger, isa::load_distributions());
    if (std::holds_alternative<isa::Store>(example)) list_suffixes(debugger, isa::store_distributions());
  }
  return true;
}

bool explain_page(const Debugger& debugger, std::span<const HelpPage> among, std::string_view topic) {
  const auto found =
      std::ranges::find_if(among, [&](const HelpPage& page) { return base::same_word(page.name, topic); });
  if (found != among.end()) say_text(debugger, found->text, Tone::Name);
  return found != among.end();
}

}  // namespace

std::vector<std::string> help_topics() {
  std::vector<std::string> topics;
  for (const CommandInfo& command : commands()) topics.emplace_back(command.name);
  const auto add = [&](const auto& rows) {
    for (const auto& row : rows) topics.emplace_back(row.name);
  };
  for (const auto pages : {topic_pages(), statement_pages(), directive_pages()}) add(pages);
  add(help_lists);
  add(isa::load_distributions());
  add(isa::store_distributions());
  add(isa::conditions());
  for (const isa::Form& form : isa::forms()) topics.push_back(form.mnemonic);
  return topics;
}

void help(Debugger& debugger, const ParsedCommand& parsed) {
  if (parsed.text.empty()) return list_commands(debugger);
  // `view` is a command, and VIEW a statement.
  const auto named = std::ranges::find(commands(), parsed.text, &CommandInfo::name);
  if (named != commands().end()) return explain_command(debugger, *named);
  for (const auto pages : {topic_pages(), statement_pages(), directive_pages()}) {
    if (explain_page(debugger, pages, parsed.text)) return;
  }
  for (const HelpList& known : help_lists) {
    if (base::same_word(known.name, parsed.text)) return known.say(debugger);
  }
  if (const CommandInfo* command = find_command(parsed.text)) return explain_command(debugger, *command);
  std::string mnemonic = base::upper(parsed.text);
  // A custom load may carry its parameter: VLDB_CUST_P8.
  if (const std::size_t at = mnemonic.find("_CUST_P"); at != std::string::npos) mnemonic.resize(at + 5);
  if (const auto instruction = isa::find_form(mnemonic)) return explain_instruction(debugger, *instruction);
  if (explain_family(debugger, mnemonic) ||
      explain_suffix(debugger, mnemonic.substr(mnemonic.starts_with('_') ? 1 : 0)) ||
      explain_page(debugger, directive_pages(), "." + mnemonic)) {
    return;
  }
  const std::string advice = base::suggestion(parsed.text, help_topics());
  fail("there is no help on {}{}", base::quote(parsed.text),
       advice.empty() ? "; plain 'help' lists the commands" : advice);
}

}  // namespace vcop::debugger::handlers
