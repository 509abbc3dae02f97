// What the debugger says when a run stops. Counters read `I4 3/8`, which leaves `I4 = 3` to `print`, for
// scripts to look for.

#include <algorithm>

#include <fmt/core.h>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "isa/print/disassemble.hpp"

namespace vcop::debugger::handlers {
namespace {

std::string loop_counters(const emu::CommandRun& run) {
  std::string text = run.command->runs > 1 ? fmt::format("I0 {}/{}", run.repeat, run.command->runs) : "";
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    if (run.parameters.trips(loop) == 1) continue;
    text += fmt::format("{}I{} {}/{}", text.empty() ? "" : ", ", loop + 1, run.counters[loop],
                        run.parameters.trips(loop));
  }
  return text;
}

std::string describe_position(const Scene& scene) {
  const emu::Sequencer& position = scene.position();
  const base::Span span = position.span();
  std::string text = line_name(scene.program(), span.file, span.line);
  const isa::Command* command = position.command();
  if (command != nullptr && !command->label.empty()) text += " in " + command->label;
  if (position.tile().block != nullptr) text += "; tile " + tile_counters(position.tile());
  const std::string counters = command != nullptr ? loop_counters(scene.run()) : "";
  return counters.empty() ? text : text + "; " + counters;
}

std::string values_text(const std::vector<std::int64_t>& values) {
  return format_values(values, values.size() == 1 ? base::Shape{} : base::Shape{std::ssize(values)},
                       Radix::Signed, 64);
}

void announce_watch(const Debugger& debugger, const Breakpoint& point, const Stop& stop) {
  const Hit& hit = *stop.hit;
  Line line(fmt::format("{} {}: ", point.title(), point.number), Tone::Warning);
  // Going backwards, the change has just been undone.
  const std::string_view change = stop.backwards ? "is about to change" : "changed";
  if (hit.before == hit.after) {
    line.add(fmt::format("{} holds {}", hit.subject, values_text(hit.before)));
  } else {
    line.add(fmt::format("{} {} from {} to {}", hit.subject, change, values_text(hit.before),
                         values_text(hit.after)));
  }
  if (hit.lane) line.add(fmt::format(", in lane {}", *hit.lane));
  debugger.say(line);
  if (!debugger.console().shows_panes()) {
    say_position(debugger, {debugger.session().scene().is_after() ? "After " : ""});
  }
}

void announce_hit(Debugger& debugger, const Stop& stop) {
  Breakpoints& points = debugger.session().breakpoints;
  const auto point = std::ranges::find(points, stop.hit->number, &Breakpoint::number);
  if (!stop.hit->problem.empty()) {
    debugger.say(
        {fmt::format("The condition of {} has no value: {}.", point->number, stop.hit->problem), Tone::Bad});
  }
  if (point->kind != Breakpoint::Kind::Break) return announce_watch(debugger, *point, stop);
  say_position(debugger, {fmt::format("{} {}, ", point->title(), point->number), Tone::Warning});
  if (point->temporary) points.erase(point);
}

void announce_end(const Debugger& debugger) {
  const Scene scene = debugger.session().scene();
  const bool timed = scene.position().system().settings.timing;
  debugger.say({timed
                    ? fmt::format("The program has ended, after {}.", base::counted(scene.cycles(), "cycle"))
                    : "The program has ended.",
                Tone::Good});
}

}  // namespace

void say_position(const Debugger& debugger, Line opening) {
  const Scene scene = debugger.session().scene();
  if (scene.position().stopped()) return announce_end(debugger);
  debugger.say(opening.add(describe_position(scene)));
  if (debugger.console().shows_panes()) return;
  const base::Place place = scene.program().source.place(scene.position().span());
  const isa::Statement* statement = scene.position().statement();
  const std::string text =
      place.text.empty() && statement != nullptr ? to_text(statement->instruction) : place.text;
  debugger.say(Line(std::to_string(place.line)).pad(7).add(" ").add(base::trimmed(text)));
}

void announce_stop(Debugger& debugger) {
  debugger.display().cursor.reset();
  debugger.display().element.reset();
  const Stop& stop = debugger.session().stop();
  debugger.report(stop.diagnostics);
  const auto stopped_by = [&](std::string_view kind) {
    return fmt::format("Stopped by the {} {}, before ", kind, stop.diagnostics.back().name);
  };
  switch (stop.reason) {
    case Stop::Reason::Start: return say_position(debugger, {"At the start: "});
    case Stop::Reason::Hit: return announce_hit(debugger, stop);
    case Stop::Reason::Warning: return say_position(debugger, {stopped_by("warning"), Tone::Warning});
    case Stop::Reason::Fault: return say_position(debugger, {stopped_by("fault"), Tone::Bad});
    case Stop::Reason::Interrupted: return say_position(debugger, {"Interrupted at ", Tone::Warning});
    case Stop::Reason::End: return announce_end(debugger);
    case Stop::Reason::Arrived: break;
  }
  if (!debugger.console().shows_panes()) say_position(debugger, {});
}

}  // namespace vcop::debugger::handlers
