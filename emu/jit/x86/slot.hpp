// How vectors and tables lie in memory for compiled code.
#pragma once

#include <array>
#include <cstdint>

#include "isa/registers.hpp"

namespace vcop::emu::jit {

/// A vector as compiled code keeps it: 8 lanes of 32 bits, or 8 of 64 in the order of `wide_order`.
struct alignas(32) Slot {
  std::array<std::uint8_t, 64> bytes;

  /// This order lets AVX2 widen and narrow without crossing the halves of a register.
  static constexpr std::array wide_order{0, 1, 4, 5, 2, 3, 6, 7};

  static Slot of(const isa::Lanes& lanes, bool wide);
  /// The low bits of the lanes, once for each of a packed node's passes.
  static Slot packed(const isa::Lanes& lanes, int passes);
  isa::Lanes lanes(bool wide) const;
};

/// A table of bytes, laid out for VPSHUFB, which picks among 16 and gives 0 for a negative index. Each row of
/// 16 holds its XOR with the row before, so an entry is the XOR of the rows up to its own. Each half starts
/// afresh.
struct alignas(32) ShuffleTable {
  static constexpr int row_bytes = 16;
  static constexpr int half_bytes = 128;
  using Entries = std::array<std::uint8_t, 2 * half_bytes>;

  Entries rows;

  static ShuffleTable of(const Entries& entries);
};

}  // namespace vcop::emu::jit
