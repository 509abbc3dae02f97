#include "emu/sequencer.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "emu/checks/outputs.hpp"
#include "emu/cores/side_by_side.hpp"
#include "isa/cores.hpp"

namespace vcop::emu {

Sequencer::Sequencer(const std::shared_ptr<const isa::Program>& program, const Settings& settings)
    : has_ended_(program->steps.empty()) {
  const int cores = isa::running_cores(*program);
  eves_.reserve(cores);
  for (int core = 0; core < cores; ++core) eves_.emplace_back(program, settings, core);
}

void Sequencer::supply(isa::BufferId id, std::vector<std::uint8_t> contents) {
  if (program()[id].is_local()) {
    for (Eve& other : std::span(eves_).subspan(1)) other.supply(id, contents);
  }
  select(0);
  eves_[0].supply(id, std::move(contents));
}

void Sequencer::carry_state(const Sequencer& previous) {
  for (std::size_t n = 0; n < program().buffers.size(); ++n) {
    const auto id = static_cast<isa::BufferId>(n);
    if (!program()[id].state) continue;
    if (!program()[id].is_local()) {
      supply(id, previous.machine().contents(program(), id));
      continue;
    }
    for (std::size_t core = 0; core < eves_.size(); ++core) {
      eves_[core].supply(id, previous.eves_[core].machine().contents(program(), id));
    }
  }
}

void Sequencer::keep_to_one_thread() {
  for (Eve& each : eves_) {
    each.system().settings.threads = 1;
    each.core() = Core(program(), each.system().settings);
  }
}

void Sequencer::select(int core) {
  if (core != selected_) eves_[core].take_shared(eves_[std::exchange(selected_, core)]);
}

void Sequencer::step(Observers observers) { take_step(&Eve::step, observers); }

void Sequencer::advance(Observers observers) { take_step(&Eve::advance, observers); }

void Sequencer::take_step(void (Eve::*motion)(Observers), Observers observers) {
  if (stopped()) return;
  select(turn_);
  Eve& present = eves_[turn_];
  if (!present.waits()) {
    (present.*motion)(observers);
    if (eves_.size() == 1 && present.at_end()) end();
  } else if (turn_ + 1 < std::ssize(eves_)) {
    select(++turn_);
  } else {
    meet();
  }
}

void Sequencer::run(Observers observers, const Progress& progress) {
  using Clock = std::chrono::steady_clock;
  // Threads cost about this long, so unless the caller asks for them, cores that soon meet go without.
  const std::chrono::milliseconds patience(system().settings.threads == 0 ? 4 : 0);
  Pacer pacer;
  while (!stopped()) {
    // Each pass of this loop goes to the next meeting.
    const Clock::time_point start = Clock::now();
    bool may_use_threads = eves_.size() > 1 && observers.empty();
    for (int turn = turn_; !stopped() && turn_ >= turn;) {
      turn = turn_;
      if (may_use_threads && !eves_[turn_].waits() && Clock::now() - start >= patience) {
        if (finish_on_threads(progress)) break;
        may_use_threads = false;
      }
      take_step(&Eve::hurry, observers);
      if (progress && pacer.is_due()) progress(this->progress());
    }
  }
  select(0);
}

/// Takes the cores whose turns are not over to the next meeting, or returns false and leaves them as they
/// were.
bool Sequencer::finish_on_threads(const Progress& progress) {
  select(turn_);
  if (!run_side_by_side(eves_, turn_, progress)) return false;
  meet();
  return true;
}

/// Every core waits.
void Sequencer::meet() {
  select(turn_ = 0);
  std::vector<Schedule*> schedules;
  for (Eve& each : eves_) {
    each.wait_for_own_work();
    schedules.push_back(&each.system().schedule);
  }
  Schedule::meet(schedules);
  eves_[0].system().claims.clear();
  for (Eve& each : eves_) each.pass_wait();
  if (eves_[0].at_end()) end();
}

void Sequencer::end() {
  has_ended_ = true;
  System& first = eves_[0].system();
  if (!first.settings.check) return;
  ByteSet drained;
  for (const Eve& each : eves_) drained.insert(each.dma().drained());
  first.log.set_core(std::nullopt);
  check_outputs(first, drained, supplied());
}

double Sequencer::progress() const {
  double sum = 0;
  for (const Eve& each : eves_) sum += each.progress();
  return sum / static_cast<double>(eves_.size());
}

std::int64_t Sequencer::bytes_apart_from(const Sequencer& earlier) const {
  std::int64_t bytes = eve().shared_bytes_apart_from(earlier.eve());
  for (std::size_t core = 0; core < eves_.size(); ++core) {
    bytes += eves_[core].bytes_apart_from(earlier.eves_[core]);
  }
  return bytes;
}

Totals Sequencer::totals() const {
  if (eves_.size() == 1) return eve().totals();
  std::vector<Totals> each;
  std::ranges::transform(eves_, std::back_inserter(each), &Eve::totals);
  return combined(each);
}

std::vector<CommandStats> Sequencer::command_stats() const {
  std::vector<CommandStats> sums = eves_[0].core().stats();
  for (const Eve& other : eves().subspan(1)) {
    for (std::size_t n = 0; n < sums.size(); ++n) {
      const CommandStats& stats = other.core().stats()[n];
      CommandStats& sum = sums[n];
      if (sum.runs == 0) sum.engine = stats.engine;
      if (sum.fallback.empty()) sum.fallback = stats.fallback;
      sum.runs += stats.runs;
      sum.iterations += stats.iterations;
      sum.overhead += stats.overhead;
      sum.beats += stats.beats;
    }
  }
  return sums;
}

std::vector<TransferStats> Sequencer::transfer_stats() const {
  if (eves_.size() == 1) return dma().stats();
  // One place in the source may make several transfers, so the cores' rows pair off in order.
  using Place = std::tuple<int, int, int, int>;
  std::vector<TransferStats> sums;
  std::map<std::pair<Place, int>, std::size_t> rows;
  for (const Eve& each : eves_) {
    std::map<Place, int> seen;
    for (const TransferStats& stats : each.dma().stats()) {
      const Place place{stats.span.file, stats.span.line, stats.span.column, stats.span.expansion};
      const auto [row, is_new] = rows.try_emplace({place, seen[place]++}, sums.size());
      if (is_new) {
        sums.push_back(stats);
        continue;
      }
      for (const auto field : {&TransferStats::descriptors, &TransferStats::rows, &TransferStats::bytes,
                               &TransferStats::ddr_bytes, &TransferStats::burst_bytes}) {
        sums[row->second].*field += stats.*field;
      }
    }
  }
  return sums;
}

std::int64_t Sequencer::ddr_bytes() const {
  std::int64_t sum = 0;
  for (const Eve& each : eves_) sum += each.dma().ddr_bytes();
  return sum;
}

}  // namespace vcop::emu
