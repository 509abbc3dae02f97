// The time of DDR, which the DMA channels of all cores share: at a flat rate, or as DRAM.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "emu/ddr/traffic.hpp"
#include "emu/dma/figures.hpp"

namespace vcop::emu {

class Dram;

/// A copy shares the state of the DRAM until one of the two moves on. Times are in VCOP's cycles.
class Ddr {
 public:
  explicit Ddr(const DmaFigures& figures);

  /// Takes a descriptor that has traffic, from a DMA channel that has no other here. Its first burst can go
  /// at `ready`, and its channel alone would need `channel_cycles`.
  void start(int channel, std::int64_t ready, std::int64_t channel_cycles, const Traffic& traffic);
  /// Runs until it has served a descriptor; or returns nothing, if it has none. Whatever was waiting for that
  /// descriptor must be started before the next call.
  std::optional<Completion> finish_next();

  DdrTime time() const;

 private:
  struct Waiting {
    std::int64_t ready = 0;
    int channel = 0;
    std::int64_t channel_cycles = 0;
    std::int64_t ddr_cycles = 0;
  };

  Dram& own_dram();

  std::shared_ptr<Dram> dram_;
  // The flat model serves one descriptor at a time, in the order in which they become ready.
  std::int64_t burst_bytes_;
  std::int64_t bytes_per_cycle_;
  std::vector<Waiting> waiting_;
  std::int64_t free_at_ = 0;
  std::int64_t busy_ = 0;
};

}  // namespace vcop::emu
