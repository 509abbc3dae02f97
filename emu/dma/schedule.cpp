#include "emu/dma/schedule.hpp"

#include <algorithm>
#include <optional>

namespace vcop::emu {
namespace {

constexpr int fetch_track = static_cast<int>(Track::Fetch);
constexpr int drain_track = static_cast<int>(Track::Drain);
constexpr int compute_track = static_cast<int>(Track::Compute);

}  // namespace

void Schedule::add(const Activity& activity) {
  if (in_tiles_) {
    tiles_[0][static_cast<int>(activity.track)].push_back(activity);
  } else {
    issue(activity);
  }
}

void Schedule::issue(const Activity& activity) {
  if (activity.track != Track::Compute) {
    queues_[static_cast<int>(activity.track)].push_back({activity, now_});
    return;
  }
  // The scalar core goes on once VCOP has taken the command.
  now_ = std::max(now_, free_at_[compute_track]);
  if (activity.is_borrow) {
    switch_buffers();
    switch_buffers();
    return;
  }
  free_at_[compute_track] = now_ + activity.cycles;
  totals_.vcop += activity.cycles;
  record(activity, now_, free_at_[compute_track]);
}

/// Empties both queues. DDR serves one descriptor at a time, in the order in which they become ready.
void Schedule::run_channels() {
  std::array<std::size_t, 2> next{};
  const auto start_of = [&](int channel) -> std::optional<std::int64_t> {
    if (next[channel] == queues_[channel].size()) return std::nullopt;
    const Queued& queued = queues_[channel][next[channel]];
    if (queued.after_drains && next[drain_track] < queues_[drain_track].size()) return std::nullopt;
    return std::max({queued.issued, free_at_[channel], queued.after_drains ? free_at_[drain_track] : 0});
  };
  for (;;) {
    const std::optional<std::int64_t> fetch = start_of(fetch_track);
    const std::optional<std::int64_t> drain = start_of(drain_track);
    if (!fetch && !drain) break;
    const int channel = drain && (!fetch || *drain <= *fetch) ? drain_track : fetch_track;
    const std::int64_t start = channel == drain_track ? *drain : *fetch;
    const Activity& activity = queues_[channel][next[channel]++].activity;

    std::int64_t moving = start + figures_.latency;
    if (activity.ddr_cycles != 0) {
      moving = std::max(moving, ddr_free_at_);
      ddr_free_at_ = moving + activity.ddr_cycles;
    }
    const std::int64_t end = moving + activity.cycles;
    free_at_[channel] = end;
    totals_.ddr += activity.ddr_cycles;
    totals_.dma += std::max<std::int64_t>(end - std::max(start, dma_counted_to_), 0);
    dma_counted_to_ = std::max(dma_counted_to_, end);
    record(activity, start, end);
  }
  for (SharedVector<Queued>& queue : queues_) queue.clear();
}

std::int64_t Schedule::dma_free_at() const { return std::max(free_at_[fetch_track], free_at_[drain_track]); }

void Schedule::wait_for_dma() {
  run_channels();
  totals_.vcop_waited += std::max<std::int64_t>(dma_free_at() - std::max(now_, free_at_[compute_track]), 0);
  now_ = std::max(now_, dma_free_at());
}

void Schedule::wait_for_vcop() { now_ = std::max(now_, free_at_[compute_track]); }

void Schedule::wait_for_all() {
  wait_for_dma();
  wait_for_vcop();
}

void Schedule::switch_buffers() {
  now_ += figures_.switch_cycles;
  totals_.switches += figures_.switch_cycles;
}

void Schedule::begin_tiles(bool pipelined) {
  in_tiles_ = true;
  pipelined_ = pipelined;
}

void Schedule::end_tile() {
  if (pipelined_) {
    run_phase(tiles_[0], tiles_[1], tiles_[2]);
    std::ranges::rotate(tiles_, tiles_.end() - 1);
  } else {
    run_phase(tiles_[0], {}, {});
    run_phase({}, tiles_[0], {});
    run_phase({}, {}, tiles_[0]);
  }
  for (std::vector<Activity>& activities : tiles_[0]) activities.clear();
}

void Schedule::end_tiles() {
  // Two empty tiles push the last two through the pipeline.
  end_tile();
  end_tile();
  tiles_ = {};
  in_tiles_ = false;
}

/// Starts one stage of each of three tiles, waits for them all, and hands the buffers over.
void Schedule::run_phase(const Stages& fetched, const Stages& computed, const Stages& drained) {
  if (fetched[fetch_track].empty() && computed[compute_track].empty() && drained[drain_track].empty()) return;
  unsigned draining = 0;
  for (const Activity& activity : drained[drain_track]) {
    queues_[drain_track].push_back({activity, now_});
    draining |= activity.ports;
  }
  // A memory is drained before it is fetched into.
  for (const Activity& activity : fetched[fetch_track]) {
    queues_[fetch_track].push_back({activity, now_, (activity.ports & draining) != 0});
  }
  for (const Activity& activity : computed[compute_track]) issue(activity);
  wait_for_all();
  switch_buffers();
}

void Schedule::record(const Activity& activity, std::int64_t start, std::int64_t end) {
  if (keep_timeline_) timeline_.push_back({activity, start, end});
}

std::int64_t Schedule::bytes_apart_from(const Schedule& other) const {
  return queues_[0].bytes_apart_from(other.queues_[0]) + queues_[1].bytes_apart_from(other.queues_[1]) +
         static_cast<std::int64_t>(timeline_.size() * sizeof(Interval));
}

Totals Schedule::totals() const {
  Totals totals = totals_;
  totals.cycles = std::max(now_, free_at_[compute_track]);
  totals.dma_waited = std::max<std::int64_t>(totals.cycles - totals.dma - totals.switches, 0);
  return totals;
}

}  // namespace vcop::emu
