// The figures behind the timing of transfers, and the table that names them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "emu/ddr/device.hpp"

namespace vcop::emu {

/// What the timing of transfers assumes. Cycles are VCOP's.
struct DmaFigures {
  std::int64_t channel_bytes = 16;
  std::int64_t channel_cycles = 2;
  std::int64_t ddr_bytes = 4;
  std::int64_t burst_bytes = 32;
  std::int64_t latency = 100;
  std::int64_t switch_cycles = 20;
  std::int64_t cpu_copy = 400;  ///< in MB/s
  double clock_mhz = 650;       ///< VCOP's, which turns the rates of DRAM and of the CPU into cycles
  /// A device takes the place of `ddr_bytes`. `burst_bytes` must then be the device's.
  const DramDevice* dram = nullptr;
  int dram_channels = 1;

  static constexpr bool is_clock(double mhz) { return mhz >= 0.001 && mhz <= 100'000; }
  /// The most bytes that DDR moves in a cycle.
  double ddr_peak() const {
    return dram != nullptr ? dram->peak() * dram_channels / clock_mhz : static_cast<double>(ddr_bytes);
  }
};

struct DmaFigureInfo {
  static constexpr std::int64_t maximum = 1'000'000;

  std::string_view name;  ///< as the user sets it
  std::int64_t DmaFigures::* field;
  std::int64_t minimum;
  std::string_view meaning;

  /// Whether a model of DRAM takes its place.
  constexpr bool is_of_flat_ddr() const {
    return field == &DmaFigures::ddr_bytes || field == &DmaFigures::burst_bytes;
  }
};

inline constexpr std::array<DmaFigureInfo, 7> dma_figures{{
    {"dma-bytes", &DmaFigures::channel_bytes, 1, "bytes in one move of a DMA channel"},
    {"dma-period", &DmaFigures::channel_cycles, 1, "cycles from one move of a channel to the next"},
    {"ddr-bytes", &DmaFigures::ddr_bytes, 1, "bytes that DDR moves in a cycle"},
    {"ddr-burst", &DmaFigures::burst_bytes, 1, "bytes in an aligned DDR burst"},
    {"dma-latency", &DmaFigures::latency, 0, "cycles that a descriptor waits first"},
    {"switch-cycles", &DmaFigures::switch_cycles, 0, "cycles for a buffer switch"},
    {"cpu-copy", &DmaFigures::cpu_copy, 1, "MB/s of the scalar core's copies, for secure frames"},
}};

}  // namespace vcop::emu
