#include <algorithm>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/core/error.hpp"
#include "isa/table.hpp"

namespace vcop::debugger::handlers {
namespace {

constexpr int help_width = 79;

struct HelpPage {
  std::string_view name;
  std::string_view text;
};

constexpr auto pages = std::to_array<HelpPage>({
    {"expressions",
     "Expressions have C's operators, on 64-bit integers. They can read:\n"
     "  V0, V0[2]       a register, or one lane; also by its name from .reg\n"
     "  I1..I4, I0      the loop counters, and the number of the repeat\n"
     "  A0..A7, P0..P63 the generators and the parameters\n"
     "  src[1, 5]       an element; src[1] is a row, and src the whole buffer\n"
     "  y, width        tile counters, arguments and constants, by name\n"
     "  cycles          VCOP's cycles so far\n"
     "Operators work on arrays element by element, as in V0 > 100. any(), all() and sum() make one number of "
     "an "
     "array. There are also {lists}, abs, min, max, ceildiv, align, sizeof and pitch."},
    {"keys",
     "On an empty command line:\n"
     "  Right, Left     step, and step back\n"
     "  ] [             next iteration, and the one before\n"
     "  > <             continue, forwards and backwards\n"
     "  Enter           repeat the last step\n"
     "  Tab             the next pane\n"
     "  Ctrl-D          quit\n"
     "At any time:\n"
     "  F1              help\n"
     "  F2              signed, unsigned or hex\n"
     "  F3, F4          the next buffer; grid, picture or bars\n"
     "  F5, F6, F7, F8  continue, next, step, finish\n"
     "  F9              set or delete a breakpoint on the chosen line\n"
     "  F10             fill the screen with the pane, or go back\n"
     "  PgUp, PgDn      scroll long output, or else the source\n"
     "  Shift-Up, Down  choose a line of the source\n"
     "  Up, Down, Tab   earlier commands; complete a word\n"
     "  Ctrl-O, Esc     show earlier output; go back to the usual screen\n"
     "  Ctrl-C          interrupt a run, or clear the line"},
});

/// The statements that the instruction table does not hold.
constexpr auto statements = std::to_array<HelpPage>({
    {"VLOOP",
     "VLOOP COMP|TLU|HIST, I1: n, ..., I4: n\nStarts a command: it copies the parameter block, and runs the "
     "body in four nested loops, I4 innermost."},
    {"VCTRL",
     "VCTRL n, RPT_END\nRuns the next command n + 1 times, each time with the next parameter block."},
    {"VMOV", "VMOV a, d\nd = a. It is VOR a, a, d."},
    {"VCMPLT", "VCMPLT a, b, d\nd = 1 where a < b, else 0. It is VCMPGT b, a, d."},
    {"VCMPLE", "VCMPLE a, b, d\nd = 1 where a <= b, else 0. It is VCMPGE b, a, d."},
    {"FETCH", "FETCH frame[origin], buffer, BORDER: replicate|n\nFills a buffer from a window of a frame."},
    {"DRAIN",
     "DRAIN buffer, frame[origin]\nWrites a buffer to a window of a frame, and drops what falls outside."},
    {"DMA",
     "DMA source, target, LEN: bytes, COUNT: n, SRC_STRIDE: bytes, DST_STRIDE: bytes\nQueues a transfer."},
    {"WAIT", "WAIT DMA|VCOP\nWaits until the transfers, or the commands, have finished."},
    {"SWITCH", "SWITCH memory: VCOP|SYSTEM, ...\nHands memories over."},
});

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
  debugger.say({"See also: help COMMAND, help VMADD, help expressions, help keys.", Tone::Faint});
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

/// A stem such as VLD or VSTH stands for a family, whose suffixes it lists.
bool explain_family(const Debugger& debugger, const std::string& stem) {
  std::vector<const isa::Form*> members;
  for (const isa::Form& form : isa::forms()) {
    if (form.mnemonic.starts_with(stem)) members.push_back(&form);
  }
  if (members.empty() || stem.size() < 3) return false;
  const isa::Instruction& example = members[0]->instruction;
  explain_instruction(debugger, example);
  const auto list = [&](const auto& suffixes) {
    for (const auto& suffix : suffixes) {
      debugger.say(StyledLine("  ").add(suffix.name, Tone::Name).pad(13).add(suffix.meaning));
    }
  };
  if (members.size() > 1) {
    say_text(debugger, fmt::format("It is one of {} that start with {}, up to {}.", members.size(), stem,
                                   members.back()->mnemonic));
    if (std::holds_alternative<isa::Load>(example)) list(isa::load_distributions());
    if (std::holds_alternative<isa::Store>(example)) list(isa::store_distributions());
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
  for (const HelpPage& page : pages) topics.emplace_back(page.name);
  for (const HelpPage& page : statements) topics.emplace_back(page.name);
  for (const isa::Form& form : isa::forms()) topics.push_back(form.mnemonic);
  return topics;
}

void help(Debugger& debugger, const ParsedCommand& parsed) {
  if (parsed.text.empty()) return list_commands(debugger);
  if (explain_page(debugger, pages, parsed.text) || explain_page(debugger, statements, parsed.text)) return;
  if (const CommandInfo* command = find_command(parsed.text)) return explain_command(debugger, *command);
  std::string mnemonic = base::upper(parsed.text);
  // A custom load may carry its parameter: VLDB_CUST_P8.
  if (const std::size_t at = mnemonic.find("_CUST_P"); at != std::string::npos) mnemonic.resize(at + 5);
  if (const auto instruction = isa::find_form(mnemonic)) return explain_instruction(debugger, *instruction);
  if (explain_family(debugger, mnemonic)) return;
  const std::string advice = base::suggestion(parsed.text, help_topics());
  fail("there is no help on {}{}", base::quote(parsed.text),
       advice.empty() ? "; plain 'help' lists the commands" : advice);
}

}  // namespace vcop::debugger::handlers
