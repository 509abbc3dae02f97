#include "profile/cycle_trace.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "isa/issue.hpp"

namespace vcop::profile {
namespace {

/// One of the cycles that a beat's operations take.
struct OperationCycle {
  std::span<const isa::Statement> operations;
  emu::Cause cause = emu::Cause::Ops;
};

std::vector<OperationCycle> operation_cycles_of(const emu::CommandRun& run) {
  const isa::Command& command = *run.command;
  const std::span body(command.body);
  if (command.kind == isa::CommandKind::Hist) return {{body.last(2).first(1)}, {body.last(1)}};
  std::vector<OperationCycle> cycles;
  for (const isa::IssueSlot& slot :
       plan_issue(command, replaced_every_iteration(command, run.parameters)).slots) {
    cycles.insert(cycles.end(), slot.stalls, {{}, emu::Cause::Delay});
    cycles.push_back({body.subspan(slot.statement, slot.pair ? 2 : 1)});
  }
  if (cycles.empty()) cycles.push_back({{}, emu::Cause::Issue});
  return cycles;
}

/// Follows one run of a command, and passes on those of its cycles that fall in a range.
class CycleTracer : public emu::Observer {
 public:
  CycleTracer(const emu::Core& core, CycleRange range, std::int64_t start, CycleSink& sink)
      : core_(core), range_(range), now_(start), sink_(sink) {}

  bool is_past_range() const { return now_ > range_.last; }

  void command_started(const emu::Context& context) override {
    operations_ = operation_cycles_of(context.run);
    sink_.run_started(context.run);
    for (const auto part : {&emu::Overhead::decode, &emu::Overhead::fetch, &emu::Overhead::pipeline}) {
      for (const std::int64_t end = now_ + core_.overhead().*part; now_ < end; ++now_) {
        if (is_in_range()) sink_.overhead(now_, part);
      }
    }
  }

  /// Finds the accesses that the instruction has added to each port.
  void executed(const emu::Context& context, const isa::Statement& statement) override {
    const emu::Pipeline& pipeline = context.timer->pipeline();
    for (int port = 0; port < isa::port_count; ++port) {
      reads_[port].resize(pipeline.reads()[port], {&statement, context.run.iterations, false});
      for (; made_[port] < pipeline.stores().made[port]; ++made_[port]) {
        writes_[port].push_back({&statement, context.run.iterations, true});
      }
    }
  }

  void iteration_ended(const emu::Context& context) override {
    pass_on(context.timer->pipeline().last_beat(), context.run.iterations);
    reads_ = {};
    made_ = {};
  }

  void command_ended(const emu::Context& context) override {
    pass_on(context.timer->pipeline().last_beat(), std::nullopt);
  }

 private:
  bool is_in_range() const { return now_ >= range_.first && !is_past_range(); }

  void pass_on(const emu::Beat& beat, std::optional<std::uint64_t> number) {
    for (int n = 0; n < beat.cycles; ++n, ++now_) {
      if (!is_in_range()) continue;
      const bool stalled = n >= beat.cycles - beat.stall;
      BeatCycle cycle{.cycle = now_, .starts_beat = n == 0, .beat = number};
      cycle.cause = stalled ? beat.reason : operations_[n].cause;
      cycle.is_operating = !stalled && number != 0;
      if (cycle.is_operating) cycle.operations = operations_[n].operations;
      for (int port = 0; port < isa::port_count; ++port) {
        const int write = n - beat.reads[port];
        if (write < beat.writes[port]) cycle.ports[port] = write < 0 ? reads_[port][n] : writes_[port][write];
      }
      sink_.beat(cycle);
    }
    for (int port = 0; port < isa::port_count; ++port) {
      writes_[port].erase(writes_[port].begin(), writes_[port].begin() + beat.writes[port]);
    }
  }

  const emu::Core& core_;
  CycleRange range_;
  std::int64_t now_;
  CycleSink& sink_;
  std::vector<OperationCycle> operations_;
  emu::PerPort<std::vector<PortAccess>> reads_;  ///< of this iteration
  emu::PerPort<std::deque<PortAccess>> writes_;  ///< that have not reached memory
  emu::PerPort<int> made_{};                     ///< how many of those this iteration made
};

}  // namespace

void trace_cycles(const emu::Sequencer& run, emu::Sequencer& replay, CycleRange range, CycleSink& sink) {
  std::int64_t traced_to = range.first;
  const auto idle_until = [&](std::int64_t end) {
    if (end > traced_to) sink.idle({traced_to, end - 1});
  };
  // Core 0's timeline has the runs of commands in the order in which the replay meets them.
  for (const emu::Interval& interval : run.eves()[0].system().schedule.timeline()) {
    if (interval.activity.track != emu::Track::Compute) continue;
    if (interval.start > range.last) break;
    while (replay.turn() != 0 || replay.eves()[0].command() == nullptr) replay.advance();
    replay.select(0);
    if (interval.end <= range.first) {
      do replay.advance();
      while (replay.core().busy());
      continue;
    }
    idle_until(interval.start);
    traced_to = interval.end;
    CycleTracer tracer(replay.core(), range, interval.start, sink);
    const std::array<emu::Observer*, 1> observers{&tracer};
    do replay.step(observers);
    while (replay.core().busy() && !tracer.is_past_range());
  }
  idle_until(std::min(range.last, run.totals().cycles - 1) + 1);
}

}  // namespace vcop::profile
