// The DRAM devices that the model knows, as their data sheets describe them.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace vcop::emu {

/// A device that is 32 bits wide. An address is, from the top: row, bank, and place in the row. Times are in
/// the device's own clocks.
struct DramDevice {
  static constexpr int burst_bytes = 32;
  static constexpr int burst_clocks = 4;
  static constexpr int row_bytes = 4096;
  static constexpr int bank_count = 8;
  /// Two devices, each on a channel of its own, take `interleave_bytes` of addresses in turn.
  static constexpr int max_channels = 2;
  static constexpr int interleave_bytes = 128;

  std::string_view name;
  double clock_mhz;
  int cl;      ///< from a read to its data
  int cwl;     ///< from a write to its data
  int t_rcd;   ///< from opening a row to reading or writing it
  int t_rp;    ///< from closing a row to opening another in its bank
  int t_ras;   ///< from opening a row to closing it
  int t_rrd;   ///< from opening a row to opening another in any bank
  int t_faw;   ///< the window in which at most four rows open
  int t_rtp;   ///< from a read to closing its row
  int t_wr;    ///< from the end of a write's data to closing its row
  int t_wtr;   ///< from the end of a write's data to a read
  int t_rtw;   ///< from the end of a read's data to the start of a write's
  int t_rfc;   ///< a refresh
  int t_refi;  ///< from one refresh to the next

  /// In MB/s, for one channel.
  constexpr double peak() const { return clock_mhz * burst_bytes / burst_clocks; }
};

inline constexpr std::array<DramDevice, 1> dram_devices{{
    {.name = "ddr3-1066",
     .clock_mhz = 1600.0 / 3,
     .cl = 7,
     .cwl = 6,
     .t_rcd = 7,
     .t_rp = 7,
     .t_ras = 20,
     .t_rrd = 6,
     .t_faw = 27,
     .t_rtp = 4,
     .t_wr = 8,
     .t_wtr = 4,
     .t_rtw = 2,
     .t_rfc = 139,
     .t_refi = 4160},
}};

/// Returns null if no device has this name.
const DramDevice* find_dram(std::string_view name);
/// The choice of names, for a message.
std::string dram_names();

}  // namespace vcop::emu
