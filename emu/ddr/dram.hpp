// DDR as DRAM: the port at which the DMA channels of all cores take turns, and the controllers behind it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/ddr/dram_controller.hpp"

namespace vcop::emu {

/// Each end that a descriptor has in DDR is a stream of requests, which come no faster than its DMA channel
/// moves them. The streams take turns of 128 bytes, and one whose request finds no room keeps the others
/// waiting. The interface counts in VCOP's cycles.
class Dram {
 public:
  Dram(const DramDevice& device, int dram_channels, double vcop_mhz);

  /// As Ddr::start().
  void start(int channel, std::int64_t ready, std::int64_t channel_cycles, const Traffic& traffic);
  /// As Ddr::finish_next().
  std::optional<Completion> finish_next();
  /// The mean of the DRAM channels.
  DdrTime time() const;

 private:
  struct Descriptor {
    std::int64_t earliest_end = 0;  ///< if its DMA channel were the limit
    std::int64_t bursts_left = 0;
    Clock end = 0;  ///< of the bursts that have been served
  };

  struct Stream {
    DdrRows rows;
    Direction direction = Direction::Read;
    double clocks_per_burst = 0;  ///< in its DMA channel
    Clock origin = 0;             ///< its start, plus the time that it has been kept waiting
    Clock ready = 0;              ///< for its next turn
    std::int64_t bursts_sent = 0;
    std::array<std::int32_t, 2> row{};
    std::int64_t address = 0;  ///< the first after `next`
    std::int64_t row_end = 0;
    DramRequest next{};
    int dram_channel = 0;  ///< of `next`
  };

  template <int Channels>
  [[gnu::flatten]] std::optional<Completion> run();
  static void cut_request(Stream& stream, int dram_channels);
  void move_on(Stream& stream, Clock now, int dram_channels);
  void pass_turn(std::size_t first);

  double clocks_per_cycle_;
  int dram_channels_;
  std::array<DramController, DramDevice::max_channels> controllers_;
  std::vector<Descriptor> descriptors_;  ///< by DMA channel
  std::vector<Stream> streams_;          ///< those that have requests left to send
  std::size_t turn_ = 0;                 ///< in `streams_`
  int bursts_in_turn_ = 0;
  Clock port_free_at_ = 0;
};

}  // namespace vcop::emu
