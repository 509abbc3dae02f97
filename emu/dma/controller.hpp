#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/warning.hpp"
#include "emu/dma/hazards.hpp"
#include "emu/observer.hpp"
#include "emu/system.hpp"

namespace vcop::emu {

/// The sums over all runs of one DMA, FETCH or DRAIN. Borders are left out.
struct TransferStats {
  base::Span span;
  base::WarningSet allowed;
  Track track = Track::Fetch;
  std::int64_t descriptors = 0;
  std::int64_t rows = 0;
  std::int64_t bytes = 0;
  std::int64_t ddr_bytes = 0;    ///< read plus written
  std::int64_t burst_bytes = 0;  ///< of the bursts that those touch
};

/// The DMA engine and the buffer switch. Data moves at once; only the schedule and the hazards know that it
/// would take time.
class DmaController {
 public:
  void run(System& system, const isa::Dma& dma, Observers observers);
  void run(System& system, const isa::Transfer& transfer, isa::Window window, Tile tile, Observers observers);
  void run(System& system, const isa::Wait& wait);
  void run(System& system, const isa::Switch& change);

  Hazards& hazards() { return hazards_; }
  /// In the order in which they first ran.
  const std::vector<TransferStats>& stats() const { return stats_; }
  std::int64_t ddr_bytes() const;

 private:
  TransferStats& stats_for(const void* subject, base::Span span, base::WarningSet allowed);

  Hazards hazards_;
  std::vector<TransferStats> stats_;
  std::map<const void*, std::size_t> stats_of_;
};

}  // namespace vcop::emu
