// The commands that move the run.

#include "debugger/commands/handlers.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger::handlers {
namespace {

void move_by(Debugger& debugger, void (Session::*motion)(std::int64_t), std::int64_t count) {
  if (count == 0) return;
  (debugger.session().*motion)(count);
  announce_stop(debugger);
}

}  // namespace

std::int64_t count_of(const Debugger& debugger, const ParsedCommand& parsed) {
  // More steps than any run takes, and few enough to add to a time.
  constexpr std::int64_t most = std::int64_t{1} << 60;
  if (parsed.text.empty()) return 1;
  const std::int64_t count =
      Expression(parsed.text, debugger.scope()).scalar("a count").evaluate(debugger.session().view());
  if (count < 0) parsed.reject(fmt::format("the count is {}, but may not be negative", count));
  return std::min(count, most);
}

void step(Debugger& debugger, const ParsedCommand& parsed) {
  move_by(debugger, &Session::step, count_of(debugger, parsed));
}

void next(Debugger& debugger, const ParsedCommand& parsed) {
  move_by(debugger, &Session::next, count_of(debugger, parsed));
}

void reverse_step(Debugger& debugger, const ParsedCommand& parsed) {
  move_by(debugger, &Session::step, -count_of(debugger, parsed));
}

void reverse_next(Debugger& debugger, const ParsedCommand& parsed) {
  move_by(debugger, &Session::next, -count_of(debugger, parsed));
}

void finish(Debugger& debugger, const ParsedCommand& parsed) {
  const std::vector<std::string> levels{"I1", "I2", "I3", "I4", "tile"};
  Session& session = debugger.session();
  const std::optional<int> level =
      parsed.text.empty() ? std::nullopt : std::optional<int>(find_choice(parsed.text, levels, "the level"));
  if (level != isa::loop_count) {
    session.finish(level);
  } else if (session.view().position().tile().block != nullptr) {
    session.finish_tile();
  } else {
    fail("the run is not in a tile");
  }
  announce_stop(debugger);
}

void until(Debugger& debugger, const ParsedCommand& parsed) {
  Session& session = debugger.session();
  session.until(parsed.text.empty() ? std::nullopt
                                    : std::optional(find_location(session.program(), parsed.text)));
  announce_stop(debugger);
}

void resume(Debugger& debugger, const ParsedCommand& parsed) {
  parsed.expect_nothing();
  debugger.session().resume();
  announce_stop(debugger);
}

void reverse_resume(Debugger& debugger, const ParsedCommand& parsed) {
  parsed.expect_nothing();
  debugger.session().resume_backwards();
  announce_stop(debugger);
}

void run(Debugger& debugger, const ParsedCommand& parsed) {
  parsed.expect_nothing();
  debugger.restart();
  resume(debugger, parsed);
}

void restart(Debugger& debugger, const ParsedCommand& parsed) {
  parsed.expect_nothing();
  debugger.restart();
  announce_stop(debugger);
}

void switch_target(Debugger& debugger, Target target) {
  debugger.report(target.diagnostics);
  if (!target.start) fail("the source does not assemble, so the old program stays");

  const std::shared_ptr<const emu::Sequencer> old = debugger.target().start;
  const Breakpoints points = std::move(debugger.session().breakpoints);
  debugger.retarget(std::move(target));
  for (const Breakpoint& breakpoint : points) {
    try {
      const Breakpoint& kept =
          debugger.session().breakpoints.emplace_back(carried_over(breakpoint, old->program(), debugger));
      if (kept.location.line == breakpoint.location.line) continue;
      debugger.say(
          StyledLine(fmt::format("{} {} moves to line {}.", kept.title(), kept.number, kept.location.line)));
    } catch (const base::Error& error) {
      debugger.say({fmt::format("{} {} is deleted: {}.", breakpoint.title(), breakpoint.number, error.what()),
                    Tone::Warning});
    }
  }
}

void reload(Debugger& debugger, const ParsedCommand& parsed) {
  parsed.expect_nothing();
  const std::optional<std::int64_t> present = debugger.target().item;
  switch_target(debugger, present ? debugger.host().load_item(*present) : debugger.host().load());
  say_position(debugger, StyledLine("Reloaded, and at the start: "));
}

void item(Debugger& debugger, const ParsedCommand& parsed) {
  if (!debugger.target().item) fail("there are no items, since no input is a stream");
  if (parsed.text.empty()) {
    return debugger.say(StyledLine(fmt::format("This is item {}.", *debugger.target().item)));
  }
  const std::int64_t number = count_of(debugger, parsed);
  switch_target(debugger, debugger.host().load_item(number));
  say_position(debugger, StyledLine(fmt::format("At the start of item {}: ", number)));
}

void core(Debugger& debugger, const ParsedCommand& parsed) {
  const int cores = debugger.session().state().cores();
  if (parsed.text.empty()) {
    return cores > 1 ? list_cores(debugger) : debugger.say(StyledLine("The program runs on core 0 alone."));
  }
  const std::int64_t number =
      Expression(parsed.text, debugger.scope()).scalar("a core").evaluate(debugger.session().view());
  if (number < 0 || number >= cores) {
    fail("there is no core {}; {}", number,
         cores == 1 ? "the program runs on core 0 alone" : fmt::format("they are 0 to {}", cores - 1));
  }
  debugger.session().show_core(static_cast<int>(number));
  debugger.options().cursor.reset();
  debugger.options().frame = 0;
  if (debugger.session().state().ended()) {
    debugger.say(StyledLine(fmt::format("core {}, at the end of the program", number)));
  } else {
    say_position(debugger, {});
  }
  say_displays(debugger);
}

void quit(Debugger& debugger, const ParsedCommand& parsed) {
  parsed.expect_nothing();
  debugger.quit();
}

}  // namespace vcop::debugger::handlers
