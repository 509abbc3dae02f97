// What takes time on a core, and the sums of that time.
#pragma once

#include <cstdint>
#include <span>

#include "base/source.hpp"
#include "emu/ddr/traffic.hpp"

namespace vcop::emu {

/// The two DMA channels, and VCOP.
enum class Track : std::uint8_t { Fetch, Drain, Compute };

/// A descriptor, or one run of a command.
struct Activity {
  Track track = Track::Compute;
  base::Span span;
  std::int64_t cycles = 0;  ///< of a descriptor: in its channel, without its latency and whatever DDR adds
  std::int64_t tile = -1;
  std::int64_t command = -1;  ///< its place in Program::commands()
  std::uint8_t ports = 0;     ///< a bit for each isa::Port that a descriptor uses
  bool is_borrow = false;     ///< the scalar core's, which stands in line with the commands
  /// A copy that the scalar core makes in place of its track's channel. It takes just `cycles`, and nothing
  /// else on its core overlaps it.
  bool by_scalar_core = false;
  bool after_drains = false;  ///< a fetch into a memory that is being drained
  Traffic traffic{};
};

struct Interval {
  Activity activity;
  std::int64_t start = 0;
  std::int64_t end = 0;
};

/// The totals of a core or of a run, in cycles. They are complete once the program has ended.
struct Totals {
  std::int64_t cycles = 0;  ///< the whole run, overlap included
  std::int64_t vcop = 0;
  std::int64_t dma = 0;  ///< while at least one channel had a descriptor
  std::int64_t switches = 0;
  std::int64_t copies = 0;            ///< by the scalar core
  std::int64_t vcop_waited = 0;       ///< for DMA
  std::int64_t dma_waited = 0;        ///< for VCOP
  std::int64_t lost_to_sharing = 0;   ///< how much sooner it would have reached its waits with DDR to itself
  std::int64_t waited_for_cores = 0;  ///< at those waits
  DdrTime ddr{};                      ///< of the whole system, which core 0 counts

  /// Adds a later run.
  Totals& operator+=(const Totals& later);
};

/// The totals of cores that ran side by side: sums, except for `cycles`.
Totals combined(std::span<const Totals> cores);

}  // namespace vcop::emu
