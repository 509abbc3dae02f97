// The commands that keep the list of breakpoints and watchpoints.

#include <algorithm>
#include <charconv>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger::handlers {
namespace {

struct Conditional {
  std::string_view subject;
  std::optional<std::string_view> condition;
};

/// Splits at the word `if`.
Conditional split_condition(std::string_view text) {
  for (std::size_t at = text.find("if"); at != std::string_view::npos; at = text.find("if", at + 1)) {
    const bool starts_word = at == 0 || base::is_blank(text[at - 1]);
    if (starts_word && (at + 2 == text.size() || !base::continues_name(text[at + 2]))) {
      return {base::trimmed(text.substr(0, at)), text.substr(at + 2)};
    }
  }
  return {text, std::nullopt};
}

void set_condition(Breakpoint& breakpoint, std::optional<std::string_view> text, const Debugger& debugger) {
  Scope scope = debugger.scope();
  const bool leaves_kernel = !breakpoint.subject && scope.command != nullptr && scope.command->origin;
  if (breakpoint.location.command != nullptr || leaves_kernel) scope.command = breakpoint.location.command;
  breakpoint.condition = text ? std::optional(Expression(*text, scope).scalar("a condition")) : std::nullopt;
}

void set_subject(Breakpoint& breakpoint, std::string_view text, const Debugger& debugger) {
  breakpoint.subject.emplace(text, debugger.scope());
  breakpoint.lvalue = breakpoint.subject->lvalue(debugger.session().view());
  if (breakpoint.lvalue) return;
  if (breakpoint.kind != Breakpoint::Kind::Change) {
    fail("{} is not a register, an element or a buffer, so nothing reads it", base::quote(text));
  }
  if (breakpoint.subject->count() > isa::lane_count) {
    fail("a watched value that is worked out may have at most {} elements; use any() or sum()",
         isa::lane_count);
  }
}

std::string describe(const isa::Program& program, const Breakpoint& breakpoint) {
  std::string text = breakpoint.subject
                         ? breakpoint.subject->text()
                         : line_name(program, breakpoint.location.file, breakpoint.location.line);
  if (!breakpoint.location.label.empty()) text += fmt::format(" ({})", breakpoint.location.label);
  return breakpoint.condition ? text + " if " + breakpoint.condition->text() : text;
}

void add_break(Debugger& debugger, const ParsedCommand& parsed, bool temporary) {
  const Session& session = debugger.session();
  const Conditional parts = split_condition(parsed.text);
  const FileLine here = source_focus(session, debugger.options());
  Breakpoint breakpoint{.temporary = temporary};
  breakpoint.location = parts.subject.empty() ? find_location(session.program(), here.file, here.line)
                                              : find_location(session.program(), parts.subject);
  set_condition(breakpoint, parts.condition, debugger);
  const Breakpoint& added = debugger.add(std::move(breakpoint));
  debugger.say(StyledLine(
      fmt::format("{} {} at {}", added.title(), added.number, describe(session.program(), added))));
}

void add_watch(Debugger& debugger, const ParsedCommand& parsed, Breakpoint::Kind kind) {
  const Conditional parts = split_condition(parsed.required());
  Breakpoint breakpoint{kind};
  set_subject(breakpoint, parts.subject, debugger);
  set_condition(breakpoint, parts.condition, debugger);
  const Breakpoint& added = debugger.add(std::move(breakpoint));
  debugger.say(StyledLine(
      fmt::format("{} {}: {}", added.title(), added.number, describe(debugger.session().program(), added))));
}

Breakpoint& numbered(Debugger& debugger, std::string_view word) {
  Breakpoints& points = debugger.session().breakpoints;
  int number = 0;
  const bool is_number =
      std::from_chars(word.data(), word.data() + word.size(), number).ptr == word.data() + word.size();
  const auto found = std::ranges::find(points, is_number ? number : 0, &Breakpoint::number);
  if (found == points.end()) {
    fail("there is no breakpoint {}; 'info breakpoints' lists them", base::quote(word));
  }
  return *found;
}

/// The numbers in a call, all checked; or every number, if it has none.
std::vector<int> chosen_numbers(Debugger& debugger, const ParsedCommand& parsed) {
  std::vector<int> numbers;
  for (std::string_view rest = parsed.text; !rest.empty(); rest = split_word(rest).second) {
    numbers.push_back(numbered(debugger, split_word(rest).first).number);
  }
  if (!numbers.empty()) return numbers;
  for (const Breakpoint& breakpoint : debugger.session().breakpoints) numbers.push_back(breakpoint.number);
  return numbers;
}

void set_enabled(Debugger& debugger, const ParsedCommand& parsed, bool enabled) {
  for (const int number : chosen_numbers(debugger, parsed)) {
    std::ranges::find(debugger.session().breakpoints, number, &Breakpoint::number)->enabled = enabled;
  }
}

}  // namespace

void set_break(Debugger& debugger, const ParsedCommand& parsed) { add_break(debugger, parsed, false); }
void set_temporary_break(Debugger& debugger, const ParsedCommand& parsed) {
  add_break(debugger, parsed, true);
}
void watch(Debugger& debugger, const ParsedCommand& parsed) {
  add_watch(debugger, parsed, Breakpoint::Kind::Change);
}
void read_watch(Debugger& debugger, const ParsedCommand& parsed) {
  add_watch(debugger, parsed, Breakpoint::Kind::Read);
}
void access_watch(Debugger& debugger, const ParsedCommand& parsed) {
  add_watch(debugger, parsed, Breakpoint::Kind::Access);
}
void enable(Debugger& debugger, const ParsedCommand& parsed) { set_enabled(debugger, parsed, true); }
void disable(Debugger& debugger, const ParsedCommand& parsed) { set_enabled(debugger, parsed, false); }

void condition(Debugger& debugger, const ParsedCommand& parsed) {
  const auto [number, text] = split_word(parsed.required());
  set_condition(numbered(debugger, number), text.empty() ? std::nullopt : std::optional(text), debugger);
}

void erase(Debugger& debugger, const ParsedCommand& parsed) {
  for (const int number : chosen_numbers(debugger, parsed)) {
    std::erase_if(debugger.session().breakpoints,
                  [&](const Breakpoint& breakpoint) { return breakpoint.number == number; });
  }
}

void list_breakpoints(const Debugger& debugger) {
  const Session& session = debugger.session();
  if (session.breakpoints.empty()) return debugger.say({"No breakpoints or watchpoints."});
  debugger.say({"Num  Type    On   Hits  What", Tone::Name});
  for (const Breakpoint& breakpoint : session.breakpoints) {
    debugger.say(StyledLine(fmt::format("{:<4} {:<7} {:<4} {:<5} {}", breakpoint.number, breakpoint.command(),
                                        breakpoint.enabled ? "yes" : "no", breakpoint.hits,
                                        describe(session.program(), breakpoint))));
  }
}

Breakpoint carried_over(const Breakpoint& breakpoint, const isa::Program& from, const Debugger& debugger) {
  Breakpoint kept{breakpoint.kind, breakpoint.number, breakpoint.enabled, breakpoint.temporary};
  if (breakpoint.subject) {
    set_subject(kept, breakpoint.subject->text(), debugger);
  } else {
    kept.location = follow_location(breakpoint.location, from, debugger.session().program());
  }
  if (breakpoint.condition) set_condition(kept, breakpoint.condition->text(), debugger);
  return kept;
}

}  // namespace vcop::debugger::handlers
