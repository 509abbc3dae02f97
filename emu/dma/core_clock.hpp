// The time of one core: of its scalar core, its VCOP and its two DMA channels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "emu/ddr/ddr.hpp"
#include "emu/dma/activity.hpp"
#include "emu/shared_vector.hpp"

namespace vcop::emu {

/// Takes what the scalar core does, in order. A descriptor only joins its channel's queue: its time is worked
/// out when something waits for it, because only then is it known what else wants DDR.
class CoreClock {
 public:
  CoreClock(const DmaFigures& figures, bool keep_timeline)
      : latency_(figures.latency), switch_cycles_(figures.switch_cycles), keep_timeline_(keep_timeline) {}

  void issue(const Activity& activity);
  void switch_buffers();
  void wait_for_vcop();

  /// Starts the next descriptor of each free channel. Returns true once all have finished; until then the
  /// caller runs DDR, passes its completions to finish(), and calls again. `core` numbers the channels for
  /// DDR.
  bool wait_for_dma(Ddr& ddr, int core);
  void finish(const Completion& completion);
  static int core_of(const Completion& completion) { return completion.channel / 2; }

  /// It has nothing left to do, and waits until `time`. With DDR to itself it would have got here at `alone`.
  void wait_for_cores(std::int64_t time, std::int64_t alone);

  /// The scalar core's time.
  std::int64_t now() const { return now_; }
  Totals totals() const;
  const std::vector<Interval>& timeline() const { return timeline_; }
  /// The memory that its lists take, leaving out what it shares with `other`.
  std::int64_t bytes_apart_from(const CoreClock& other) const;

 private:
  struct Channel {
    SharedVector<Interval> queue;  ///< a descriptor's `start` is the time of its issue until it starts
    std::size_t finished = 0;
    bool is_busy = false;
    std::int64_t free_at = 0;

    bool is_done() const { return finished == queue.size(); }
    void finish(std::int64_t end);
  };
  /// A drain goes first if both are ready.
  static constexpr int drain = 0;
  static constexpr int fetch = 1;

  void start_descriptors(Ddr& ddr, int core, int number);
  void count_descriptors();
  void record(const Interval& interval);

  std::int64_t latency_;
  std::int64_t switch_cycles_;
  bool keep_timeline_;
  std::int64_t now_ = 0;
  std::int64_t vcop_free_at_ = 0;
  std::array<Channel, 2> channels_;
  Totals totals_;
  std::vector<Interval> timeline_;
};

}  // namespace vcop::emu
