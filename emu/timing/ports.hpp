// Ports and banks: which an address uses, and how many accesses it takes.
#pragma once

#include <cstdint>

#include "emu/timing/beats.hpp"

namespace vcop::emu {

/// The number of the isa::Port that serves an address. An unmapped address has one too, because a store with
/// all its lanes off may point anywhere.
constexpr int port_at(isa::Address address) {
  const isa::RegionInfo& low = isa::info(isa::Region::IbufLA);
  if (address < low.start) return static_cast<int>(isa::Port::Wbuf);
  return static_cast<int>((address & low.size) == 0 ? isa::Port::IbufL : isa::Port::IbufH);
}

/// The accesses for `span` consecutive bytes: two if they cover more than 8 aligned words.
constexpr int accesses_for(isa::Address first, int span) {
  return (first & (isa::bank_bytes - 1)) + span > isa::line_bytes ? 2 : 1;
}

/// The most enabled lanes that start in one bank; 1 if none is enabled.
template <class Address>
int busiest_bank(unsigned enabled, const Address* lanes) {
  std::uint64_t counts = 0;  // a byte for each bank
  for (int k = 0; k < isa::lane_count; ++k) {
    counts += std::uint64_t{enabled >> k & 1} << (8 * isa::bank_of(lanes[k]));
  }
  // Adding 127 - n to a byte sets its top bit if it holds more than n.
  constexpr std::uint64_t each_bank = 0x0101010101010101;
  int busiest = 1;
  while (((counts + each_bank * (127 - busiest)) & each_bank << 7) != 0) ++busiest;
  return busiest;
}

/// A count of accesses for each port, in one word, because every beat adds and copies several. Each is below
/// 256: an iteration makes at most 16 reads and 64 writes.
class PortCounts {
 public:
  constexpr PortCounts() = default;
  constexpr PortCounts(int port, int count) : bytes_(static_cast<std::uint32_t>(count) << (8 * port)) {}

  constexpr int operator[](int port) const { return static_cast<int>(bytes_ >> (8 * port) & 0xFF); }
  constexpr bool any() const { return bytes_ != 0; }
  constexpr PerPort<int> unpacked() const { return {(*this)[0], (*this)[1], (*this)[2]}; }

  constexpr PortCounts& operator+=(PortCounts other) {
    bytes_ += other.bytes_;
    return *this;
  }
  constexpr PortCounts& operator-=(PortCounts other) {
    bytes_ -= other.bytes_;
    return *this;
  }
  bool operator==(const PortCounts&) const = default;

 private:
  std::uint32_t bytes_ = 0;
};

}  // namespace vcop::emu
