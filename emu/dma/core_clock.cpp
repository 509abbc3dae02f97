#include "emu/dma/core_clock.hpp"

#include <algorithm>

namespace vcop::emu {

void CoreClock::issue(const Activity& activity) {
  if (activity.by_scalar_core) {
    record({activity, now_, now_ + activity.cycles});
    now_ += activity.cycles;
    totals_.copies += activity.cycles;
    return;
  }
  if (activity.track != Track::Compute) {
    channels_[activity.track == Track::Drain ? drain : fetch].queue.push_back({activity, now_});
    return;
  }
  // The scalar core goes on once VCOP has taken the command.
  wait_for_vcop();
  if (activity.is_borrow) {
    switch_buffers();
    switch_buffers();
    return;
  }
  vcop_free_at_ = now_ + activity.cycles;
  totals_.vcop += activity.cycles;
  record({activity, now_, vcop_free_at_});
}

void CoreClock::switch_buffers() {
  now_ += switch_cycles_;
  totals_.switches += switch_cycles_;
}

void CoreClock::wait_for_vcop() { now_ = std::max(now_, vcop_free_at_); }

bool CoreClock::wait_for_dma(Ddr& ddr, int core) {
  start_descriptors(ddr, core, drain);
  start_descriptors(ddr, core, fetch);
  if (!channels_[drain].is_done() || !channels_[fetch].is_done()) return false;
  count_descriptors();
  const std::int64_t end = std::max(channels_[drain].free_at, channels_[fetch].free_at);
  totals_.vcop_waited += std::max<std::int64_t>(end - std::max(now_, vcop_free_at_), 0);
  now_ = std::max(now_, end);
  return true;
}

/// Goes through a channel's queue until a descriptor needs DDR, or must wait for the drains.
void CoreClock::start_descriptors(Ddr& ddr, int core, int number) {
  Channel& channel = channels_[number];
  while (!channel.is_busy && !channel.is_done()) {
    auto& [activity, start, end] = channel.queue.edit(channel.finished);
    if (activity.after_drains && !channels_[drain].is_done()) return;
    start = std::max({start, channel.free_at, activity.after_drains ? channels_[drain].free_at : 0});
    channel.is_busy = activity.traffic[0].bursts + activity.traffic[1].bursts != 0;
    if (channel.is_busy) {
      ddr.start(2 * core + number, start + latency_, activity.cycles, activity.traffic);
    } else {
      channel.finish(start + latency_ + activity.cycles);
    }
  }
}

void CoreClock::finish(const Completion& completion) {
  channels_[completion.channel % 2].finish(completion.end);
}

void CoreClock::Channel::finish(std::int64_t end) {
  queue.edit(finished++).end = end;
  is_busy = false;
  free_at = end;
}

/// Empties both queues into the totals and the timeline, in the order in which the descriptors started.
void CoreClock::count_descriptors() {
  const SharedVector<Interval>& drains = channels_[drain].queue;
  const SharedVector<Interval>& fetches = channels_[fetch].queue;
  std::int64_t counted_to = 0;
  for (std::size_t d = 0, f = 0; d < drains.size() || f < fetches.size();) {
    const bool is_drain = f == fetches.size() || (d < drains.size() && drains[d].start <= fetches[f].start);
    const Interval& interval = is_drain ? drains[d++] : fetches[f++];
    totals_.dma += std::max<std::int64_t>(interval.end - std::max(interval.start, counted_to), 0);
    counted_to = std::max(counted_to, interval.end);
    record(interval);
  }
  for (Channel& channel : channels_) {
    channel.queue.clear();
    channel.finished = 0;
  }
}

void CoreClock::wait_for_cores(std::int64_t time, std::int64_t alone) {
  totals_.lost_to_sharing += std::max<std::int64_t>(now_ - alone, 0);
  totals_.waited_for_cores += time - now_;
  now_ = time;
}

void CoreClock::record(const Interval& interval) {
  if (keep_timeline_) timeline_.push_back(interval);
}

Totals CoreClock::totals() const {
  Totals totals = totals_;
  totals.cycles = std::max(now_, vcop_free_at_);
  totals.dma_waited = std::max<std::int64_t>(
      totals.cycles - totals.dma - totals.switches - totals.copies - totals.waited_for_cores, 0);
  return totals;
}

std::int64_t CoreClock::bytes_apart_from(const CoreClock& other) const {
  return channels_[drain].queue.bytes_apart_from(other.channels_[drain].queue) +
         channels_[fetch].queue.bytes_apart_from(other.channels_[fetch].queue) +
         static_cast<std::int64_t>(timeline_.size() * sizeof(Interval));
}

}  // namespace vcop::emu
