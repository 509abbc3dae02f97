// Going back in time: snapshots of a run, and replays from them.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "debugger/core/edit.hpp"
#include "debugger/core/error.hpp"
#include "debugger/core/state.hpp"

namespace vcop::debugger {

struct HistoryLimits {
  /// The State::work() between snapshots near the present, and so the most that a step back replays.
  std::int64_t spacing = 32 * 1024;
  /// The memory for the snapshots, and the pages of frames that only they hold.
  std::int64_t bytes = std::int64_t{64} << 20;
  /// The fewest steps that are worth a leap.
  std::int64_t shortest_leap = 256;
};

/// How far a leap may go: to a moment, and by a number of iterations.
struct Horizon {
  Time time = std::numeric_limits<Time>::max();
  std::int64_t iterations = std::numeric_limits<std::int64_t>::max();
};

/// The present state of a run, and the way to any other: go back to a snapshot, and replay. When snapshots
/// outgrow their limit they are thinned, so that the gaps widen with the distance from the present. A replay
/// takes new ones, so only the first step into the far past is slow.
class History {
 public:
  /// If the poll throws, the present is a sound state on the way.
  History(const emu::Sequencer& start, HistoryLimits limits, State::Poll poll);

  const State& now() const { return *now_; }
  const State& start() const { return *snapshots_[0].state; }

  /// Takes one step, and then makes the edits that belong to the new moment. `look` is called between the
  /// two. A step that is interrupted halfway is taken back.
  template <class Look>
  void step(emu::Observer* observer, const Look& look) {
    const Time from = now_->time();
    try {
      now_->step(observer, poll_);
      look();
    } catch (const Interrupted&) {
      restore(snapshot_at_or_before(from));
      seek(from);
      throw;
    }
    pass_any_checkpoint();
  }
  void step(emu::Observer* observer = nullptr) {
    step(observer, [] {});
  }
  /// Takes many steps at once on the JIT, if it can, and none of them raises a diagnostic or ends the run of
  /// the present command. The state that it reaches is just as steps would leave it.
  bool leap(Horizon horizon);
  /// A leap, or else a step.
  void advance(Horizon horizon = {}) {
    if (!leap(horizon)) step();
  }
  /// Goes to a moment that the run reaches.
  void seek(Time time);
  /// Goes to a copy of an earlier present, at once. There must have been no edit since.
  void return_to(const State& state);
  /// Goes to some moment before the run passes a test that it then keeps passing, or to the start.
  void seek_before(const std::function<bool(const State&)>& has_passed);

  /// Looks through [floor, end) a stretch at a time, the latest stretch first, until `scan` returns true.
  /// `scan` finds the present at the start of a stretch, and is given its end.
  void search_back(Time floor, Time end, const std::function<bool(Time)>& scan);

  /// Changes the present, and so all that follows it.
  void edit(Edit edit);
  const std::multimap<Time, Edit>& edits() const { return edits_; }

  /// What HistoryLimits::bytes limits.
  std::int64_t bytes() const;

 private:
  struct Snapshot {
    std::unique_ptr<const State> state;
    std::int64_t bytes = 0;  ///< without what it shares with the snapshot before
  };

  std::size_t snapshot_at_or_before(Time time) const;
  void restore(std::size_t snapshot);
  void step_through_run();
  void pass_any_checkpoint() {
    if (now_->time() == next_edit_ || now_->work() >= next_checkpoint_ || --moves_to_poll_ == 0)
      pass_checkpoint();
  }
  void pass_checkpoint();
  void find_checkpoints();
  void take_snapshot();
  void weigh(std::size_t snapshot);
  void thin();

  HistoryLimits limits_;
  State::Poll poll_;
  std::unique_ptr<State> now_;
  std::vector<Snapshot> snapshots_;  ///< in order of time, from the start; each has its moment's edits
  std::multimap<Time, Edit> edits_;
  Time next_edit_ = -1;
  std::int64_t next_checkpoint_ = 0;  ///< the work at which the next snapshot is due
  std::int64_t moves_to_poll_ = 0;    ///< since steps where a replay would leap add little work
  Time next_leap_ = 0;                ///< after a leap has failed, when to try again
  std::set<Time> stepped_runs_;       ///< by State::run_began(); see step_through_run()
};

}  // namespace vcop::debugger
