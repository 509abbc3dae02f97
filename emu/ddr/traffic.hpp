// What a descriptor asks of DDR, and where DDR's time went.
#pragma once

#include <array>
#include <cstdint>

namespace vcop::emu {

enum class Direction : std::uint8_t { Read, Write };

/// The rows that one end of a descriptor has in DDR. There are none if that end is in a local memory.
struct DdrRows {
  std::int64_t address = 0;
  std::int64_t bursts = 0;  ///< that the rows touch
  std::int32_t length = 0;
  std::array<std::int32_t, 2> counts{};  ///< the inner one first
  std::array<std::int32_t, 2> strides{};
};

/// A descriptor's two ends, by Direction.
using Traffic = std::array<DdrRows, 2>;

/// A descriptor that DDR has served.
struct Completion {
  int channel = 0;       ///< of DMA, counted over all cores
  std::int64_t end = 0;  ///< in VCOP's cycles
};

/// The time in which DDR had work, by what it did. The flat model has only `data`.
struct DdrTime {
  std::int64_t data = 0;
  std::int64_t row_misses = 0;  ///< waiting for a row to close or to open
  std::int64_t turning = 0;     ///< between reads and writes
  std::int64_t refresh = 0;

  static constexpr std::array parts{&DdrTime::data, &DdrTime::row_misses, &DdrTime::turning,
                                    &DdrTime::refresh};

  std::int64_t busy() const { return data + row_misses + turning + refresh; }
  DdrTime& operator+=(const DdrTime& other) {
    for (const auto part : parts) this->*part += other.*part;
    return *this;
  }
};

}  // namespace vcop::emu
