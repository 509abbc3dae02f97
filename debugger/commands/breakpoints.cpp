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

void set_condition(Breakpoint& point, std::optional<std::string_view> text, const Debugger& debugger) {
  Scope scope = debugger.scope();
  if (point.spot.command != nullptr) scope.command = point.spot.command;
  point.condition = text ? std::optional(Expression(*text, scope).scalar("a condition")) : std::nullopt;
}

void set_subject(Breakpoint& point, std::string_view text, const Debugger& debugger) {
  point.subject.emplace(text, debugger.scope());
  point.location = point.subject->location(debugger.session().scene());
  if (point.location) return;
  if (point.kind != Breakpoint::Kind::Change) {
    fail("{} is not a register, an element or a buffer, so nothing reads it", base::quote(text));
  }
  if (point.subject->count() > isa::lane_count) {
    fail("a watched value that is worked out may have at most {} elements; use any() or sum()",
         isa::lane_count);
  }
}

std::string describe(const isa::Program& program, const Breakpoint& point) {
  std::string text =
      point.subject ? point.subject->text() : line_name(program, point.spot.file, point.spot.line);
  if (!point.spot.label.empty()) text += fmt::format(" ({})", point.spot.label);
  return point.condition ? text + " if " + point.condition->text() : text;
}

void add_break(Debugger& debugger, const Call& call, bool temporary) {
  const Session& session = debugger.session();
  const Conditional parts = split_condition(call.text);
  const SourceLine here = source_focus(session, debugger.display());
  Breakpoint point{.temporary = temporary};
  point.spot = parts.subject.empty() ? find_spot(session.program(), here.file, here.line)
                                     : find_spot(session.program(), parts.subject);
  set_condition(point, parts.condition, debugger);
  const Breakpoint& added = debugger.add(std::move(point));
  debugger.say(
      Line(fmt::format("{} {} at {}", added.title(), added.number, describe(session.program(), added))));
}

void add_watch(Debugger& debugger, const Call& call, Breakpoint::Kind kind) {
  const Conditional parts = split_condition(call.required());
  Breakpoint point{kind};
  set_subject(point, parts.subject, debugger);
  set_condition(point, parts.condition, debugger);
  const Breakpoint& added = debugger.add(std::move(point));
  debugger.say(Line(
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
std::vector<int> chosen_numbers(Debugger& debugger, const Call& call) {
  std::vector<int> numbers;
  for (std::string_view rest = call.text; !rest.empty(); rest = split_word(rest).second) {
    numbers.push_back(numbered(debugger, split_word(rest).first).number);
  }
  if (!numbers.empty()) return numbers;
  for (const Breakpoint& point : debugger.session().breakpoints) numbers.push_back(point.number);
  return numbers;
}

void set_enabled(Debugger& debugger, const Call& call, bool enabled) {
  for (const int number : chosen_numbers(debugger, call)) {
    std::ranges::find(debugger.session().breakpoints, number, &Breakpoint::number)->enabled = enabled;
  }
}

}  // namespace

void set_break(Debugger& debugger, const Call& call) { add_break(debugger, call, false); }
void set_temporary_break(Debugger& debugger, const Call& call) { add_break(debugger, call, true); }
void watch(Debugger& debugger, const Call& call) { add_watch(debugger, call, Breakpoint::Kind::Change); }
void read_watch(Debugger& debugger, const Call& call) { add_watch(debugger, call, Breakpoint::Kind::Read); }
void access_watch(Debugger& debugger, const Call& call) {
  add_watch(debugger, call, Breakpoint::Kind::Access);
}
void enable(Debugger& debugger, const Call& call) { set_enabled(debugger, call, true); }
void disable(Debugger& debugger, const Call& call) { set_enabled(debugger, call, false); }

void condition(Debugger& debugger, const Call& call) {
  const auto [number, text] = split_word(call.required());
  set_condition(numbered(debugger, number), text.empty() ? std::nullopt : std::optional(text), debugger);
}

void erase(Debugger& debugger, const Call& call) {
  for (const int number : chosen_numbers(debugger, call)) {
    std::erase_if(debugger.session().breakpoints,
                  [&](const Breakpoint& point) { return point.number == number; });
  }
}

void list_breakpoints(const Debugger& debugger) {
  constexpr std::array commands{"break", "watch", "rwatch", "awatch"};
  const Session& session = debugger.session();
  if (session.breakpoints.empty()) return debugger.say({"No breakpoints or watchpoints."});
  debugger.say({"Num  Type    On   Hits  What", Tone::Name});
  for (const Breakpoint& point : session.breakpoints) {
    debugger.say(
        Line(fmt::format("{:<4} {:<7} {:<4} {:<5} {}", point.number,
                         point.temporary ? "tbreak" : commands[static_cast<int>(point.kind)],
                         point.enabled ? "yes" : "no", point.hits, describe(session.program(), point))));
  }
}

Breakpoint carried_over(const Breakpoint& point, const isa::Program& from, const Debugger& debugger) {
  Breakpoint kept{point.kind, point.number, point.enabled, point.temporary};
  if (point.subject) {
    set_subject(kept, point.subject->text(), debugger);
  } else {
    kept.spot = follow_spot(point.spot, from, debugger.session().program());
  }
  if (point.condition) set_condition(kept, point.condition->text(), debugger);
  return kept;
}

}  // namespace vcop::debugger::handlers
