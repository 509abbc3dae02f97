#include "debugger/core/session.hpp"

#include <algorithm>
#include <tuple>

#include "debugger/core/breakpoint_checker.hpp"
#include "debugger/core/error.hpp"
#include "isa/cores.hpp"

namespace vcop::debugger {
namespace {

/// Where `next` ends: a number of coarse steps, and a place in the body of the command that it started in.
class NextGoal {
 public:
  NextGoal(const State& from, std::int64_t count)
      : coarse_steps_(from.coarse_steps() + count),
        command_(from.command()),
        place_(from.running() && !from.starts_iteration() ? from.run().next : 0) {}

  std::int64_t coarse_steps() const { return coarse_steps_; }

  bool operator()(const State& state) const {
    if (state.coarse_steps() != coarse_steps_) return state.coarse_steps() > coarse_steps_;
    if (place_ == 0 || state.command() != command_) return true;
    if (!state.running()) return false;
    // The instruction may not happen in that iteration, and then the nearest one that does will do.
    const emu::CommandRun& run = state.run();
    return run.next >= place_ ||
           std::ranges::none_of(std::span(command_->body).subspan(run.next + 1),
                                [&](const auto& s) { return run.happens(s.instruction); });
  }

 private:
  std::int64_t coarse_steps_;
  const isa::Command* command_;
  std::size_t place_;
};

/// The iterations until a loop, which is not I1, has made its last trip.
std::int64_t iterations_left_in(const emu::CommandRun& run, int loop) {
  std::int64_t later = 0;
  for (; loop < isa::loop_count; ++loop)
    later = (later + 1) * run.parameters.trips(loop) - 1 - run.counters[loop];
  return later + 1;
}

/// `next` is a place in the body of the command, if one is running.
auto place_in_program(const State& state, std::size_t next) {
  return std::tuple(state.position().step, state.waits(), state.tile().block != nullptr,
                    state.position().part, state.running() ? next + 1 : 0);
}

}  // namespace

Session::Session(const emu::Sequencer& start, HistoryLimits limits, State::Poll poll)
    : history_(start, limits, std::move(poll)), previous_vectors_(start.machine().vectors) {}

void Session::show_core(int core) {
  const bool is_another = core != state().core();
  other_core_.reset();
  if (core != state().core()) {
    other_core_ = std::make_unique<State>(state());
    other_core_->show_core(core);
  }
  if (!is_another) return;
  previous_vectors_ = state().machine().vectors;
  marked_element_.reset();
  marked_lane_.reset();
}

void Session::step(std::int64_t count) {
  move([&] {
    if (count >= 0) leave_watch();
    const std::int64_t steps = departure().steps_of(moving_core_) + count;
    const auto steps_left = [&](const State& state) { return steps - state.steps_of(moving_core_); };
    const Goal goal{[&](const State& state) { return steps_left(state) <= 0; },
                    [&](const State& state) { return Horizon{state.time() + steps_left(state)}; }};
    if (count >= 0) return run_until(goal);
    if (steps < 0 || state().cores() == 1) return run_back_to(steps);
    run_back_until(goal.is_met, goal);
  });
}

void Session::next(std::int64_t count) {
  move([&] {
    leave_watch();
    const NextGoal place(departure(), count);
    const auto left = [&](const State& state) {
      return place.coarse_steps() - state.coarse_steps_of(moving_core_);
    };
    const Goal goal{place, [&](const State& state) { return Horizon{.iterations = left(state)}; }};
    if (count >= 0) return run_until(goal);
    if (place.coarse_steps() < 0) return run_back_to(-1);
    run_back_until([&](const State& state) { return left(state) <= 0; }, goal);
  });
}

void Session::finish(std::optional<int> loop) {
  move([&] {
    leave_watch();
    const emu::Position from = departure().position();
    const auto counters =
        departure().running() ? departure().run().counters : std::array<int, isa::loop_count>{};
    const auto has_finished = [&](const State& state) {
      emu::Position position = state.position();
      if (!loop) position.repeat = from.repeat;
      // A loop has made its last trip when one outside it steps.
      return position != from ||
             !std::equal(counters.begin(), counters.begin() + loop.value_or(0), state.run().counters.begin());
    };
    const auto end_of_loop = [&](const State& state) {
      return loop.value_or(0) == 0 ? Horizon{}
                                   : Horizon{.iterations = iterations_left_in(state.run(), *loop)};
    };
    run_until({has_finished, end_of_loop});
  });
}

void Session::finish_tile() {
  move([&] {
    leave_watch();
    run_until({[from = departure().tile()](const State& state) { return state.tile() != from; }});
  });
}

void Session::until(const std::optional<BreakpointLocation>& location) {
  move([&] {
    leave_watch();
    const auto from = place_in_program(departure(), departure().run().next);
    const auto has_arrived = [&](const State& state) {
      return location ? location->contains(program_point_of(state))
                      : place_in_program(state, state.run().next) > from;
    };
    const auto end_of_run = [&](const State& state) {
      const isa::Command& command = *state.run().command;
      const bool may_arrive = location ? location->has_statement_of(command)
                                       : place_in_program(state, command.body.size() - 1) > from;
      return may_arrive ? Horizon{.iterations = 0} : Horizon{};
    };
    run_until({has_arrived, end_of_run});
  });
}

void Session::resume() {
  const bool fresh = !moved_;
  move([&] {
    // Nothing has stopped at the very first step yet, so a breakpoint there must.
    if (auto hit = BreakpointChecker(history_, breakpoints).breakpoint(); hit && fresh) {
      return stop_at({*hit});
    }
    leave_watch();
    run_until({[](const State&) { return false; }});
  });
}

void Session::resume_backwards() {
  move([&] { run_back_to(-1); });
}

void Session::run_to_end() {
  move([&] {
    const std::size_t known = state().diagnostics().size();
    while (!state().ended()) history_.advance();
    take_diagnostics(known);
    if (stop_.reason == StopReason::Fault) return history_.seek(std::max<Time>(state().time() - 1, 0));
    stop_.reason = StopReason::End;
  });
}

void Session::go_before(const ValueNode& value) {
  move([&] {
    history_.seek(value.moment.time);
    if (value.producer->statement != nullptr) marked_element_ = value.element;
    if (const auto* lane = std::get_if<LanePlace>(&value.place)) marked_lane_ = *lane;
  });
  previous_vectors_ = state().machine().vectors;
}

template <class Search>
auto Session::excursion(const Search& search) {
  const auto present = std::make_unique<State>(history_.now());
  std::unique_ptr<State> shown = std::move(other_core_);
  const auto come_back = [&] {
    history_.return_to(*present);
    other_core_ = std::move(shown);
  };
  try {
    auto found = search();
    come_back();
    return found;
  } catch (...) {
    come_back();
    throw;
  }
}

Provenance Session::trace(const ValueNode& value, const TraceLimits& limits) {
  return excursion([&] { return debugger::trace(history_, value, limits); });
}

Provenance Session::trace_at_end(const Lvalue& lvalue, const TraceLimits& limits) {
  return excursion([&, core = state().core()] {
    while (!state().ended()) history_.advance();
    if (state().faulted()) history_.seek(std::max<Time>(state().time() - 1, 0));
    State last = state();
    last.show_core(core);
    return debugger::trace(history_, present_value(last, lvalue), limits);
  });
}

ValueNode Session::probed_value(std::size_t step, std::size_t tile, const Lvalue& element,
                                std::int64_t value) {
  const auto& block = std::get<isa::TileBlock>(program().steps[step]);
  const emu::Probe& probe = *state().sequencer().probes().find(element.buffer);
  const auto tiles =
      static_cast<std::size_t>(base::element_count(probe.shape) / program()[element.buffer].element_count());
  int core = probe.core.value_or(0);
  while (block.split && !isa::run_of_tiles(tiles, core, state().cores()).contains(tile)) ++core;
  const auto has_passed = [&](const State& state) {
    const emu::Eve& eve = state.sequencer().eves()[core];
    const emu::Position& at = eve.position();
    return std::tuple(at.step, eve.waits(), eve.tile().block != nullptr, at.tile, at.part) >=
           std::tuple(step, false, true, tile, block.fetches.size() + block.commands.size());
  };
  return excursion([&] {
    history_.seek_before(has_passed);
    while (!has_passed(state())) history_.advance();
    ValueNode node = present_value(state(), element);
    if (state().position().step == step && state().tile().index() == static_cast<std::int64_t>(tile))
      return node;
    // With nothing to drain, the step that ended the commands has also cleared the tile's buffers.
    history_.seek(state().time() - 1);
    node = present_value(state(), element);
    std::get<MemoryPlace>(node.place).set_bytes = 0xF;
    return ValueNode{.place = node.place,
                     .value = value,
                     .moment = {state().time(), Moment::after_step - 1},
                     .core = core};
  });
}

void Session::set(Edit edit) {
  if (edit.lvalue.belongs_to_command()) {
    earlier_.reset();
    // They exist only once the VLOOP has copied its block.
    if (!state().running() && state().command() != nullptr) step(1);
  }
  edit.check(state());
  previous_vectors_ = state().machine().vectors;
  const int core = edit.core = state().core();
  history_.edit(std::move(edit));
  show_core(core);
}

template <class Motion>
void Session::move(const Motion& motion) {
  previous_vectors_ = state().machine().vectors;
  marked_element_.reset();
  marked_lane_.reset();
  moving_core_ = state().core();
  departure_ = std::move(other_core_);
  tripped_ = earlier_ ? earlier_->time() : -1;
  earlier_.reset();
  moved_ = true;
  stop_ = {StopReason::Arrived};
  try {
    motion();
  } catch (const Interrupted&) {
    stop_.reason = StopReason::Interrupted;
  }
  departure_.reset();
  if (state().core() != moving_core_) previous_vectors_ = state().machine().vectors;
}

/// After a watchpoint the view showed the instruction that tripped it, so motion starts from there.
void Session::leave_watch() {
  if (tripped_ >= 0) history_.seek(tripped_);
}

void Session::run_until(const Goal& goal) {
  BreakpointChecker checker(history_, breakpoints);
  while (!state().ended()) {
    const Time from = state().time();
    const std::size_t known = state().diagnostics().size();
    std::vector<Hit> watched = checker.leap(horizon_for(goal)) ? std::vector<Hit>() : checker.step();
    if (state().diagnostics().size() != known && take_diagnostics(known)) return history_.seek(from);
    if (!watched.empty() && from != tripped_) {
      stop_at(std::move(watched));
      if (std::ranges::none_of(stop_.hits, &Hit::by_instruction)) return;
      history_.seek(from);
      auto earlier = std::make_unique<State>(state());
      history_.step();
      earlier_ = std::move(earlier);
      return;
    }
    if (const std::optional<Hit> hit = checker.breakpoint()) return stop_at({*hit});
    if (!state().ended() && has_met(goal)) return;
  }
  stop_.reason = StopReason::End;
  if (state().faulted()) take_diagnostics(0);
}

/// Goes back to where the moving core first meets a goal, or to the latest hit after that. The goal is not
/// met before `has_passed` holds, which it then always does.
void Session::run_back_until(const std::function<bool(const State&)>& has_passed, const Goal& goal) {
  const Time from = state().time();
  history_.seek_before(has_passed);
  while (!has_met(goal) && state().time() + 1 < from) {
    const Horizon horizon = horizon_for(goal);
    history_.advance({std::min(horizon.time, from - 1), horizon.iterations});
  }
  const Time target = state().time();
  if (!BreakpointChecker(history_, breakpoints).empty()) history_.seek(from);
  run_back_to(target);
}

/// Goes back to `floor`, or to the latest hit after it. A floor of -1 lies before the start.
void Session::run_back_to(Time floor) {
  stop_.backwards = true;
  Time target = std::max<Time>(floor, 0);
  std::vector<Hit> latest;
  BreakpointChecker checker(history_, breakpoints);
  history_.search_back(target, checker.empty() ? target : state().time(), [&](Time end) {
    for (Time time = state().time(); time < end; time = state().time()) {
      if (checker.leap({end})) continue;
      const std::optional<Hit> hit = checker.breakpoint();
      std::vector<Hit> hits = checker.step();
      if (hits.empty() && hit) hits.push_back(*hit);
      if (hits.empty()) continue;
      latest = std::move(hits);
      target = time;
    }
    return !latest.empty();
  });
  history_.seek(target);
  if (!latest.empty()) return stop_at(std::move(latest));
  if (floor < 0) stop_.reason = StopReason::Start;
}

/// Puts in the stop the diagnostics after the first `known` that are news. True if one should stop the run.
bool Session::take_diagnostics(std::size_t known) {
  for (const base::Diagnostic& diagnostic : std::span(state().diagnostics()).subspan(known)) {
    const bool is_warning = diagnostic.severity == base::Severity::Warning;
    if (is_warning && std::ranges::find(reported_, diagnostic) != reported_.end()) continue;
    if (is_warning) reported_.push_back(diagnostic);
    stop_.diagnostics.push_back(diagnostic);
    if (warning_policy.only_prints(diagnostic)) continue;
    stop_.cause = diagnostic.name;
    stop_.reason = is_warning ? StopReason::Warning : StopReason::Fault;
  }
  return !stop_.cause.empty();
}

void Session::stop_at(std::vector<Hit> hits) {
  for (const Hit& hit : hits) ++std::ranges::find(breakpoints, hit.number, &Breakpoint::number)->hits;
  marked_element_ = hits[0].lane;
  stop_.reason = StopReason::Hit;
  stop_.hits = std::move(hits);
}

}  // namespace vcop::debugger
