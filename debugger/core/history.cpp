#include "debugger/core/history.hpp"

#include <algorithm>
#include <limits>

namespace vcop::debugger {
namespace {

/// This many snapshots stay however large they are, so that a program that rewrites a huge frame can still
/// step back quickly.
constexpr std::size_t least_snapshots = 4;
/// What stops one leap may stop the next too, so the steps of this many short leaps come between them.
constexpr std::int64_t patience = 8;

}  // namespace

History::History(const emu::Sequencer& start, HistoryLimits limits, State::Poll poll)
    : limits_(limits), poll_(std::move(poll)), now_(std::make_unique<State>(start)) {
  take_snapshot();
  find_checkpoints();
}

void History::seek(Time time) {
  const std::size_t nearest = snapshot_at_or_before(time);
  if (now_->time() > time || now_->time() < snapshots_[nearest].state->time()) restore(nearest);
  while (now_->time() < time && !now_->ended()) advance({time});
}

bool History::leap(Horizon horizon) {
  if (!now_->can_leap() || now_->time() < next_leap_ || stepped_runs_.contains(now_->run_began()))
    return false;
  const emu::CommandRun& run = now_->run();
  const std::int64_t longest = limits_.spacing * State::leap_speed;
  const std::uint64_t before_last = std::min(run.parameters.iterations(), run.allowance) - 1 - run.iterations;
  const std::int64_t iterations =
      std::min(horizon.iterations, static_cast<std::int64_t>(std::min<std::uint64_t>(before_last, longest)));
  const std::int64_t steps =
      std::min({horizon.time, next_edit_ < 0 ? horizon.time : next_edit_, now_->time() + longest}) -
      now_->time();
  if (std::min(steps, iterations * std::ssize(run.command->body)) < limits_.shortest_leap) return false;

  const Timetable timetable(run);
  const auto first = static_cast<std::int64_t>(run.iterations);
  const auto launch = std::make_unique<const State>(*now_);
  // Nothing tells beforehand which iteration a leap must stop short of, so one that meets it is made again.
  for (std::int64_t goal = timetable.furthest(first, first + iterations, steps); goal > first;) {
    std::optional<std::int64_t> obstacle;
    try {
      obstacle = now_->leap(timetable, goal, poll_);
    } catch (const Interrupted&) {
      return_to(*launch);
      throw;
    }
    if (!obstacle) {
      pass_any_checkpoint();
      return true;
    }
    *now_ = *launch;
    goal = *obstacle;
  }
  next_leap_ = now_->time() + patience * limits_.shortest_leap;
  return false;
}

void History::return_to(const State& state) {
  *now_ = state;
  next_leap_ = 0;
  find_checkpoints();
}

void History::seek_before(const std::function<bool(const State&)>& has_passed) {
  const auto later = std::partition_point(snapshots_.begin() + 1, snapshots_.end(),
                                          [&](const Snapshot& s) { return !has_passed(*s.state); });
  restore(later - snapshots_.begin() - 1);
}

void History::search_back(Time floor, Time end, const std::function<bool(Time)>& scan) {
  while (end > floor) {
    const Time start = std::max(floor, snapshots_[snapshot_at_or_before(end - 1)].state->time());
    seek(start);
    if (scan(end)) return;
    end = start;
  }
}

/// A leap forgets the stores that silicon still holds, having ruled out `stale-read` for the addresses that
/// the run began with. Before an edit changes those, this makes the run again without leaps.
void History::step_through_run() {
  const Time present = now_->time();
  const Time began = now_->run_began();
  if (!stepped_runs_.insert(began).second) return;
  std::erase_if(snapshots_, [&](const Snapshot& s) { return s.state->time() > began; });
  restore(snapshots_.size() - 1);
  seek(present);
}

void History::edit(Edit edit) {
  if (edit.lvalue.belongs_to_command() && now_->running() && now_->checked()) step_through_run();
  edit.apply(*now_);
  edits_.emplace(now_->time(), std::move(edit));
  std::erase_if(snapshots_, [&](const Snapshot& s) { return s.state->time() >= now_->time(); });
  take_snapshot();
  find_checkpoints();
}

std::int64_t History::bytes() const {
  std::int64_t total = 0;
  for (const Snapshot& snapshot : snapshots_) total += snapshot.bytes;
  return total;
}

std::size_t History::snapshot_at_or_before(Time time) const {
  const auto later = std::partition_point(snapshots_.begin(), snapshots_.end(),
                                          [&](const Snapshot& s) { return s.state->time() <= time; });
  return later - snapshots_.begin() - 1;
}

void History::restore(std::size_t snapshot) { return_to(*snapshots_[snapshot].state); }

void History::pass_checkpoint() {
  const auto [first, last] = edits_.equal_range(now_->time());
  for (auto edit = first; edit != last; ++edit) edit->second.apply(*now_);
  // A fault is always taken back, so it must neither be kept nor be left as the present by an interruption.
  if (now_->faulted()) return;

  const State& last_kept = *snapshots_[snapshot_at_or_before(now_->time())].state;
  if (now_->work() - last_kept.work() >= limits_.spacing) take_snapshot();
  find_checkpoints();
  if (poll_) poll_(*now_);
}

void History::find_checkpoints() {
  const auto edit = edits_.upper_bound(now_->time());
  next_edit_ = edit == edits_.end() ? -1 : edit->first;
  next_checkpoint_ = snapshots_[snapshot_at_or_before(now_->time())].state->work() + limits_.spacing;
  moves_to_poll_ = limits_.spacing;
}

void History::take_snapshot() {
  const std::size_t place = snapshots_.empty() ? 0 : snapshot_at_or_before(now_->time()) + 1;
  snapshots_.insert(snapshots_.begin() + place, {std::make_unique<const State>(*now_)});
  weigh(place);
  weigh(place + 1);
  while (snapshots_.size() > least_snapshots && bytes() > limits_.bytes) thin();
}

void History::weigh(std::size_t snapshot) {
  if (snapshot >= snapshots_.size()) return;
  const State& state = *snapshots_[snapshot].state;
  const State& before = *snapshots_[snapshot > 0 ? snapshot - 1 : 0].state;
  snapshots_[snapshot].bytes = state.bytes_apart_from(before);
}

/// Drops the snapshot that leaves the smallest gap for its distance from the present.
void History::thin() {
  const auto work = [&](std::size_t n) { return static_cast<double>(snapshots_[n].state->work()); };
  std::size_t least_missed = 1;
  double least_loss = std::numeric_limits<double>::infinity();
  for (std::size_t n = 1; n + 1 < snapshots_.size(); ++n) {
    const double loss = (work(n + 1) - work(n - 1)) / (1 + std::abs(work(n) - now_->work()));
    if (loss < least_loss) {
      least_loss = loss;
      least_missed = n;
    }
  }
  snapshots_.erase(snapshots_.begin() + least_missed);
  weigh(least_missed);
}

}  // namespace vcop::debugger
