// When transfers and commands would happen on the chip, and the cycles of a whole run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/source.hpp"
#include "emu/dma/figures.hpp"
#include "emu/shared_vector.hpp"

namespace vcop::emu {

/// The two DMA channels, and VCOP.
enum class Track : std::uint8_t { Fetch, Drain, Compute };

/// A descriptor, or one run of a command.
struct Activity {
  Track track = Track::Compute;
  base::Span span;
  std::int64_t cycles = 0;  ///< without a descriptor's latency
  std::int64_t ddr_cycles = 0;
  std::int64_t tile = -1;
  std::int64_t command = -1;  ///< its place in Program::commands()
  std::uint8_t ports = 0;     ///< a bit for each isa::Port that a descriptor uses
  bool is_borrow = false;     ///< the scalar core's, which stands in line with the commands
};

struct Interval {
  Activity activity;
  std::int64_t start = 0;
  std::int64_t end = 0;
};

/// A run's totals, in cycles. They are complete once the program has ended.
struct Totals {
  std::int64_t cycles = 0;  ///< the whole run, overlap included
  std::int64_t vcop = 0;
  std::int64_t dma = 0;  ///< while at least one channel had a descriptor
  std::int64_t ddr = 0;  ///< while DDR was moving bursts
  std::int64_t switches = 0;
  std::int64_t vcop_waited = 0;  ///< for DMA
  std::int64_t dma_waited = 0;   ///< for VCOP
};

/// Lays activities out in time. They arrive in the order of the program, and a tile's stages one after
/// another.
class Schedule {
 public:
  Schedule(const DmaFigures& figures, bool keep_timeline)
      : figures_(figures), keep_timeline_(keep_timeline) {}

  void add(const Activity& activity);
  void wait_for_dma();
  void wait_for_vcop();
  void wait_for_all();
  void switch_buffers();
  /// The scalar core reads a local memory: it waits for VCOP, takes the memory, and gives it back.
  void borrow_memory() { add({.is_borrow = true}); }

  /// Between these two, each tile's activities are followed by end_tile(). If `pipelined`, three tiles
  /// overlap.
  void begin_tiles(bool pipelined);
  void end_tile();
  void end_tiles();

  Totals totals() const;
  /// Descriptors appear in it once something has waited for them, as the end of the program does.
  const std::vector<Interval>& timeline() const { return timeline_; }
  /// The memory that its lists take, leaving out what it shares with `other`.
  std::int64_t bytes_apart_from(const Schedule& other) const;

 private:
  struct Queued {
    Activity activity;
    std::int64_t issued = 0;
    bool after_drains = false;
  };
  /// A tile's activities, by track.
  using Stages = std::array<std::vector<Activity>, 3>;

  void issue(const Activity& activity);
  void run_channels();
  void run_phase(const Stages& fetched, const Stages& computed, const Stages& drained);
  void record(const Activity& activity, std::int64_t start, std::int64_t end);
  std::int64_t dma_free_at() const;

  DmaFigures figures_;
  bool keep_timeline_;
  std::int64_t now_ = 0;  ///< for the scalar core, which issues the activities
  std::array<std::int64_t, 3> free_at_{};
  std::int64_t ddr_free_at_ = 0;
  std::int64_t dma_counted_to_ = 0;
  std::array<SharedVector<Queued>, 2> queues_;
  bool in_tiles_ = false;
  bool pipelined_ = false;
  std::array<Stages, 3> tiles_;  ///< those that are being fetched, computed and drained
  Totals totals_;
  std::vector<Interval> timeline_;
};

}  // namespace vcop::emu
