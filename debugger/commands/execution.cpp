// The commands that move the run.

#include "debugger/commands/handlers.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger::handlers {
namespace {

std::int64_t count_of(const Debugger& debugger, const Call& call) {
  // More steps than any run takes, and few enough to add to a time.
  constexpr std::int64_t most = std::int64_t{1} << 60;
  if (call.text.empty()) return 1;
  const std::int64_t count =
      Expression(call.text, debugger.scope()).scalar("a count").evaluate(debugger.session().scene());
  if (count < 0) call.reject(fmt::format("the count is {}, but may not be negative", count));
  return std::min(count, most);
}

void move_by(Debugger& debugger, void (Session::*motion)(std::int64_t), std::int64_t count) {
  if (count == 0) return;
  (debugger.session().*motion)(count);
  announce_stop(debugger);
}

}  // namespace

void step(Debugger& debugger, const Call& call) {
  move_by(debugger, &Session::step, count_of(debugger, call));
}

void next(Debugger& debugger, const Call& call) {
  move_by(debugger, &Session::next, count_of(debugger, call));
}

void reverse_step(Debugger& debugger, const Call& call) {
  move_by(debugger, &Session::step, -count_of(debugger, call));
}

void reverse_next(Debugger& debugger, const Call& call) {
  move_by(debugger, &Session::next, -count_of(debugger, call));
}

void finish(Debugger& debugger, const Call& call) {
  static constexpr auto levels = std::to_array<std::string_view>({"I1", "I2", "I3", "I4", "tile"});
  Session& session = debugger.session();
  const std::optional<int> level =
      call.text.empty() ? std::nullopt : std::optional<int>(choose(call.text, levels, "the level"));
  if (level != isa::loop_count) {
    session.finish(level);
  } else if (session.scene().position().tile().block != nullptr) {
    session.finish_tile();
  } else {
    fail("the run is not in a tile");
  }
  announce_stop(debugger);
}

void resume(Debugger& debugger, const Call& call) {
  call.expect_nothing();
  debugger.session().resume();
  announce_stop(debugger);
}

void reverse_resume(Debugger& debugger, const Call& call) {
  call.expect_nothing();
  debugger.session().resume_backwards();
  announce_stop(debugger);
}

void run(Debugger& debugger, const Call& call) {
  call.expect_nothing();
  debugger.restart();
  resume(debugger, call);
}

void restart(Debugger& debugger, const Call& call) {
  call.expect_nothing();
  debugger.restart();
  announce_stop(debugger);
}

void reload(Debugger& debugger, const Call& call) {
  call.expect_nothing();
  Target target = debugger.host().load();
  debugger.report(target.diagnostics);
  if (!target.start) fail("the source does not assemble, so the old program stays");

  const std::shared_ptr<const emu::Sequencer> old = debugger.target().start;
  const Breakpoints points = std::move(debugger.session().breakpoints);
  debugger.retarget(std::move(target));
  for (const Breakpoint& point : points) {
    try {
      const Breakpoint& kept =
          debugger.session().breakpoints.emplace_back(carried_over(point, old->program(), debugger));
      if (kept.spot.line == point.spot.line) continue;
      debugger.say(Line(fmt::format("{} {} moves to line {}.", kept.title(), kept.number, kept.spot.line)));
    } catch (const base::Error& error) {
      debugger.say(
          {fmt::format("{} {} is deleted: {}.", point.title(), point.number, error.what()), Tone::Warning});
    }
  }
  say_position(debugger, Line("Reloaded, and at the start: "));
}

void quit(Debugger& debugger, const Call& call) {
  call.expect_nothing();
  debugger.quit();
}

}  // namespace vcop::debugger::handlers
