#include "emu/jit/x86/slot.hpp"

#include <cstring>

namespace vcop::emu::jit {

Slot Slot::of(const isa::Lanes& lanes, bool wide) {
  Slot slot{};
  if (wide) {
    for (std::size_t k = 0; k < lanes.size(); ++k) std::memcpy(&slot.bytes[8 * k], &lanes[wide_order[k]], 8);
    return slot;
  }
  std::array<std::int32_t, isa::lane_count> narrow{};
  for (std::size_t k = 0; k < lanes.size(); ++k) narrow[k] = static_cast<std::int32_t>(lanes[k]);
  std::memcpy(slot.bytes.data(), narrow.data(), sizeof narrow);
  return slot;
}

Slot Slot::packed(const isa::Lanes& lanes, int passes) {
  Slot slot{};
  const std::size_t size = 4 / passes;
  for (std::size_t k = 0; k < lanes.size() * passes; ++k)
    std::memcpy(&slot.bytes[k * size], &lanes[k % lanes.size()], size);
  return slot;
}

isa::Lanes Slot::lanes(bool wide) const {
  isa::Lanes lanes{};
  if (wide) {
    for (std::size_t k = 0; k < lanes.size(); ++k) std::memcpy(&lanes[wide_order[k]], &bytes[8 * k], 8);
    return lanes;
  }
  std::array<std::int32_t, isa::lane_count> narrow{};
  std::memcpy(narrow.data(), bytes.data(), sizeof narrow);
#pragma GCC unroll 8
  for (std::size_t k = 0; k < lanes.size(); ++k) lanes[k] = narrow[k];
  return lanes;
}

ShuffleTable ShuffleTable::of(const Entries& entries) {
  ShuffleTable table{entries};
  for (const int half : {0, half_bytes}) {
    for (int n = half + row_bytes; n < half + half_bytes; ++n) table.rows[n] ^= entries[n - row_bytes];
  }
  return table;
}

}  // namespace vcop::emu::jit
