#include "debugger/core/session.hpp"

#include <algorithm>

#include "debugger/core/breakpoint_checker.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger {
namespace {

/// Where `next` ends: a number of coarse steps, and a place in the body of the command that it started in.
class NextGoal {
 public:
  NextGoal(const State& from, std::int64_t count)
      : coarse_steps_(from.coarse_steps() + count),
        command_(from.command()),
        place_(from.running() && !starts_iteration(from) ? from.run().next : 0) {}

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

}  // namespace

Session::Session(const emu::Sequencer& start, HistoryLimits limits, History::Poll poll)
    : history_(start, limits, std::move(poll)), previous_vectors_(start.machine().vectors) {}

void Session::step(std::int64_t count) {
  move([&] {
    if (count < 0) return run_back_to(state().time() + count);
    leave_watch();
    run_until([goal = state().time() + count](const State& state) { return state.time() >= goal; });
  });
}

void Session::next(std::int64_t count) {
  move([&] {
    leave_watch();
    const NextGoal goal(state(), count);
    if (count >= 0) return run_until(goal);
    if (goal.coarse_steps() < 0) return run_back_to(-1);
    const Time from = state().time();
    history_.seek_before_coarse_step(goal.coarse_steps());
    while (!goal(state()) && state().time() + 1 < from) history_.step();
    const Time target = state().time();
    if (!BreakpointChecker(history_, breakpoints).empty()) history_.seek(from);
    run_back_to(target);
  });
}

void Session::finish(std::optional<int> loop) {
  move([&] {
    leave_watch();
    const emu::Position from = state().position();
    const auto counters = state().running() ? state().run().counters : std::array<int, isa::loop_count>{};
    run_until([&](const State& state) {
      emu::Position position = state.position();
      if (!loop) position.repeat = from.repeat;
      // A loop has made its last trip when one outside it steps.
      return position != from ||
             !std::equal(counters.begin(), counters.begin() + loop.value_or(0), state.run().counters.begin());
    });
  });
}

void Session::finish_tile() {
  move([&] {
    leave_watch();
    run_until([from = state().tile()](const State& state) { return state.tile() != from; });
  });
}

void Session::resume() {
  const bool fresh = !moved_;
  move([&] {
    // Nothing has stopped at the very first step yet, so a breakpoint there must.
    if (auto hit = BreakpointChecker(history_, breakpoints).breakpoint(); hit && fresh) return stop_at(*hit);
    leave_watch();
    run_until([](const State&) { return false; });
  });
}

void Session::resume_backwards() {
  move([&] { run_back_to(-1); });
}

void Session::run_to_end() {
  move([&] {
    const std::size_t known = state().diagnostics().size();
    while (!state().ended()) history_.step();
    take_diagnostics(known);
    if (stop_.reason == StopReason::Fault) return history_.seek(std::max<Time>(state().time() - 1, 0));
    stop_.reason = StopReason::End;
  });
}

std::optional<Origin> Session::go_to_origin(isa::BufferId buffer, std::int64_t index) {
  std::optional<Origin> origin;
  move([&] {
    origin = trace_origin(history_, buffer, index);
    if (!origin->writes.empty()) marked_element_ = origin->writes.back().element;
    if (state().ended()) stop_.reason = StopReason::End;
  });
  previous_vectors_ = state().machine().vectors;
  return origin;
}

void Session::set(Edit edit) {
  if (edit.lvalue.belongs_to_command()) {
    earlier_.reset();
    // They exist only once the VLOOP has copied its block.
    if (!state().running() && state().command() != nullptr) step(1);
  }
  edit.check(state());
  previous_vectors_ = state().machine().vectors;
  history_.edit(std::move(edit));
}

template <class Motion>
void Session::move(const Motion& motion) {
  previous_vectors_ = state().machine().vectors;
  marked_element_.reset();
  tripped_ = earlier_ ? earlier_->time() : -1;
  earlier_.reset();
  moved_ = true;
  stop_ = {StopReason::Arrived};
  try {
    motion();
  } catch (const Interrupted&) {
    stop_.reason = StopReason::Interrupted;
  }
}

/// After a watchpoint the view showed the instruction that tripped it, so motion starts from there.
void Session::leave_watch() {
  if (tripped_ >= 0) history_.seek(tripped_);
}

template <class Goal>
void Session::run_until(const Goal& goal) {
  BreakpointChecker checker(history_, breakpoints);
  while (!state().ended()) {
    const Time from = state().time();
    const std::size_t known = state().diagnostics().size();
    const std::optional<Hit> watched = checker.step();
    if (state().diagnostics().size() != known && take_diagnostics(known)) return history_.seek(from);
    if (watched && from != tripped_) {
      stop_at(*watched);
      if (!watched->by_instruction) return;
      history_.seek(from);
      auto earlier = std::make_unique<State>(state());
      history_.step();
      earlier_ = std::move(earlier);
      return;
    }
    if (const std::optional<Hit> hit = checker.breakpoint()) return stop_at(*hit);
    if (!state().ended() && goal(state())) return;
  }
  stop_.reason = StopReason::End;
  if (state().faulted()) take_diagnostics(0);
}

/// Goes back to `floor`, or to the latest hit after it. A floor of -1 lies before the start.
void Session::run_back_to(Time floor) {
  stop_.backwards = true;
  Time target = std::max<Time>(floor, 0);
  std::optional<Hit> latest;
  BreakpointChecker checker(history_, breakpoints);
  history_.search_back(target, checker.empty() ? target : state().time(), [&](Time end) {
    for (Time time = state().time(); time < end; ++time) {
      std::optional<Hit> hit = checker.breakpoint();
      if (std::optional<Hit> watched = checker.step()) hit = std::move(watched);
      if (!hit) continue;
      latest = std::move(hit);
      target = time;
    }
    return latest.has_value();
  });
  history_.seek(target);
  if (latest) return stop_at(*latest);
  if (floor < 0) stop_.reason = StopReason::Start;
}

/// Puts in the stop those diagnostics, after the first `known`, that should stop a run. True if there are
/// any.
bool Session::take_diagnostics(std::size_t known) {
  for (const base::Diagnostic& diagnostic : std::span(state().diagnostics()).subspan(known)) {
    const bool is_warning = diagnostic.severity == base::Severity::Warning;
    if (is_warning && std::ranges::find(reported_, diagnostic) != reported_.end()) continue;
    if (is_warning) reported_.push_back(diagnostic);
    stop_.diagnostics.push_back(diagnostic);
    stop_.reason = is_warning ? StopReason::Warning : StopReason::Fault;
  }
  return !stop_.diagnostics.empty();
}

void Session::stop_at(Hit hit) {
  ++std::ranges::find(breakpoints, hit.number, &Breakpoint::number)->hits;
  marked_element_ = hit.lane;
  stop_.reason = StopReason::Hit;
  stop_.hit = std::move(hit);
}

}  // namespace vcop::debugger
