// What the debugger says when a run stops. Counters read `I4 3/8`, which leaves `I4 = 3` to `print`, for
// scripts to look for.

#include <algorithm>

#include <fmt/format.h>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/core/names.hpp"
#include "isa/print/disassemble.hpp"

namespace vcop::debugger::handlers {
namespace {

std::string loop_counters(const emu::CommandRun& run) {
  std::string text = run.command->runs > 1
                         ? fmt::format("{} {}/{}", repeat_name(*run.command), run.repeat, run.command->runs)
                         : "";
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    if (run.parameters.trips(loop) == 1) continue;
    text += fmt::format("{}{} {}/{}", text.empty() ? "" : ", ", counter_name(*run.command, loop),
                        run.counters[loop], run.parameters.trips(loop));
  }
  return text;
}

std::string describe_position(const StateView& view) {
  const State& position = view.position();
  const base::Span span = position.span();
  const std::string core = position.cores() > 1 ? fmt::format("core {}, ", position.core()) : "";
  if (position.waits() && position.program_step() == nullptr) return core + "at the end of the program";
  std::string text = core + line_name(view.program(), span.file, span.line);
  if (position.waits()) {
    return text + (std::holds_alternative<isa::Wait>(*position.program_step())
                       ? "; waiting for the other cores"
                       : "; its tiles are done, and it waits for the other cores");
  }
  const isa::Command* command = position.command();
  if (command != nullptr && !command_name(*command).empty()) {
    text += fmt::format(" in {}", command_name(*command));
  }
  if (position.tile().block != nullptr) text += "; tile " + tile_counters(position.tile());
  const std::string counters = command != nullptr ? loop_counters(view.run()) : "";
  return counters.empty() ? text : text + "; " + counters;
}

std::string values_text(const std::vector<std::int64_t>& values) {
  return format_values(values, values.size() == 1 ? base::Shape{} : base::Shape{std::ssize(values)},
                       Radix::Signed, 64);
}

void announce_watch(const Debugger& debugger, const Breakpoint& breakpoint, const Hit& hit, bool backwards) {
  StyledLine line(fmt::format("{} {}: ", breakpoint.title(), breakpoint.number), Tone::Warning);
  // Going backwards, the change has just been undone.
  const std::string_view change = backwards ? "is about to change" : "changed";
  if (hit.before.empty() && !hit.after.empty()) {
    line.add(fmt::format("{} {} {}", hit.subject, backwards ? "is about to be set to" : "was set to",
                         values_text(hit.after)));
  } else if (hit.before == hit.after) {
    line.add(fmt::format("{} holds {}", hit.subject, values_text(hit.before)));
  } else {
    line.add(fmt::format("{} {} from {} to {}", hit.subject, change, values_text(hit.before),
                         values_text(hit.after)));
  }
  if (hit.lane) line.add(fmt::format(", in lane {}", *hit.lane));
  debugger.say(line);
}

void announce_hits(Debugger& debugger, const StopEvent& stop) {
  Breakpoints& breakpoints = debugger.session().breakpoints;
  for (const Hit& hit : stop.hits) {
    const auto breakpoint = std::ranges::find(breakpoints, hit.number, &Breakpoint::number);
    if (!hit.problem.empty()) {
      debugger.say(
          {fmt::format("The condition of {} has no value: {}.", hit.number, hit.problem), Tone::Bad});
    }
    if (breakpoint->kind != Breakpoint::Kind::Break) {
      announce_watch(debugger, *breakpoint, hit, stop.backwards);
      continue;
    }
    say_position(debugger, {fmt::format("{} {}, ", breakpoint->title(), hit.number), Tone::Warning});
    if (breakpoint->temporary) breakpoints.erase(breakpoint);
    return;
  }
  if (!debugger.console().shows_panes()) {
    say_position(debugger, {debugger.session().view().is_after() ? "After " : ""});
  }
}

void announce_end(const Debugger& debugger) {
  const StateView view = debugger.session().view();
  const bool timed = view.position().timed();
  debugger.say({timed ? fmt::format("The program has ended, after {}.", base::counted(view.cycles(), "cycle"))
                      : "The program has ended.",
                Tone::Good});
}

void announce_reason(Debugger& debugger, const StopEvent& stop) {
  const auto stopped_by = [&](std::string_view kind) {
    return fmt::format("Stopped by the {} {}, before ", kind, stop.cause);
  };
  switch (stop.reason) {
    case StopReason::Start: return say_position(debugger, {"At the start: "});
    case StopReason::Hit: return announce_hits(debugger, stop);
    case StopReason::Warning: return say_position(debugger, {stopped_by("warning"), Tone::Warning});
    case StopReason::Fault: return say_position(debugger, {stopped_by("fault"), Tone::Bad});
    case StopReason::Interrupted: return say_position(debugger, {"Interrupted at ", Tone::Warning});
    case StopReason::End: return announce_end(debugger);
    case StopReason::Arrived: break;
  }
  if (!debugger.console().shows_panes()) say_position(debugger, {});
}

}  // namespace

void say_position(const Debugger& debugger, StyledLine opening) {
  const StateView view = debugger.session().view();
  if (view.position().ended()) return announce_end(debugger);
  debugger.say(opening.add(describe_position(view)));
  if (debugger.console().shows_panes() || view.position().program_step() == nullptr) return;
  const base::Place place = view.program().source.place(view.position().span());
  const isa::Statement* statement = view.position().statement();
  const std::string text =
      place.text.empty() && statement != nullptr ? to_text(statement->instruction) : place.text;
  debugger.say(StyledLine(std::to_string(place.line)).pad(7).add(" ").add(base::trimmed(text)));
  if (statement != nullptr && !statement->expanded.empty()) {
    debugger.say(StyledLine().pad(6).add("= ", Tone::Faint).add(base::trimmed(statement->expanded)));
  }
}

void list_cores(const Debugger& debugger) {
  const State& shown = debugger.session().state();
  State other = shown;
  for (int core = 0; core < shown.cores(); ++core) {
    other.show_core(core);
    const bool is_shown = core == shown.core();
    const std::string position = describe_position(is_shown ? debugger.session().view() : StateView(other));
    debugger.say({(is_shown ? "* " : "  ") + position, is_shown ? Tone::Strong : Tone::Plain});
  }
}

void announce_stop(Debugger& debugger) {
  debugger.options().cursor.reset();
  debugger.options().element.reset();
  debugger.options().frame = 0;
  const StopEvent& stop = debugger.session().stop();
  debugger.report(stop.diagnostics);
  announce_reason(debugger, stop);
  say_displays(debugger);
}

}  // namespace vcop::debugger::handlers
