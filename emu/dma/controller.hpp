// Runs transfers, waits and buffer switches, and keeps their accounts.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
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
  std::string_view keyword{};   ///< of its statement
  bool by_scalar_core = false;  ///< because its frame is secure. It then pays for no bursts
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
  const Hazards& hazards() const { return hazards_; }
  /// In the order in which they first ran.
  std::vector<TransferStats> stats() const { return stats_.to_vector(); }
  std::int64_t ddr_bytes() const;
  /// The bytes of frames that transfers have written. It is kept only with Settings::check.
  const ByteSet& drained() const { return drained_; }
  /// The memory that its lists take, leaving out what it shares with `other`.
  std::int64_t bytes_apart_from(const DmaController& other) const;

 private:
  TransferStats& new_stats(const TransferStats& stats);
  TransferStats& stats_for(const isa::Program& program, const isa::Transfer& transfer, Tile tile);
  void execute(System& system, const Move& move, TransferStats& stats, Observers observers);

  Hazards hazards_;
  ByteSet drained_;
  std::vector<std::int64_t> frame_addresses_;
  SharedVector<TransferStats> stats_;
  /// Only the transfers of a tile block run more than once. These are the latest block's places in `stats_`.
  const isa::TileBlock* block_ = nullptr;
  std::map<const isa::Transfer*, std::size_t> stats_of_;
  /// The latest transfer's descriptors and moves, kept so that the next allocates nothing.
  std::vector<isa::Descriptor> descriptors_;
  std::vector<Move> moves_;
};

}  // namespace vcop::emu
