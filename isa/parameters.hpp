// The parameter registers, and the bit fields of the values that they hold.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "base/element_type.hpp"
#include "isa/memory_map.hpp"
#include "isa/registers.hpp"

namespace vcop::isa {

/// P0-P63.
struct Parameters {
  std::array<std::uint16_t, parameter_count> values{0, 1};

  /// `block` starts at P2. Parameters past its end read 0.
  static Parameters from_block(std::span<const std::uint16_t> block);

  std::uint16_t operator[](PReg p) const { return values[p.number]; }
  /// `p` is even, and holds the low half.
  std::uint32_t pair(PReg p) const { return (*this)[p] | std::uint32_t{(*this)[p.next()]} << 16; }
  /// One register or, for a 32-bit type, a pair.
  std::int64_t read(PReg p, base::ElementType type) const {
    return extend(size_of(type) == 4 ? pair(p) : (*this)[p], type);
  }
  std::int64_t trips(int loop) const { return values[first_block_parameter + loop] + 1; }
  /// The product of the trip counts. It saturates, since 65536^4 does not fit.
  std::uint64_t iterations() const;

  bool operator==(const Parameters&) const = default;
};

/// A 32-bit base: an address, and the code of the circular buffer that it lies in.
struct Base {
  static constexpr int max_circular_code = 6;

  Address address = 0;
  int circular_code = 0;  ///< 0 for none

  static constexpr Base decode(std::uint32_t word) {
    return {word & 0xFFFFF, static_cast<int>(word >> 20 & 15)};
  }
  constexpr std::uint32_t encode() const { return static_cast<std::uint32_t>(address | circular_code << 20); }

  constexpr bool is_circular() const { return circular_code != 0; }
  constexpr std::int64_t ring_bytes() const { return std::int64_t{512} << circular_code; }
  /// The address `offset` bytes on. A ring wraps to the start of its aligned block.
  constexpr Address at(std::int64_t offset) const {
    if (!is_circular()) return address + offset;
    const std::int64_t mask = ring_bytes() - 1;
    return (address & ~mask) | ((address + offset) & mask);
  }
};

enum class Rounding : std::uint8_t { None, Round, Truncate, ShiftLeft };

/// The RND parameter of a multiply, which is also the low bits of RND_SAT.
struct Scale {
  Rounding mode = Rounding::None;
  int shift = 0;

  static constexpr Scale decode(std::uint16_t word) {
    return {static_cast<Rounding>(word >> 5 & 3), word & 31};
  }
  constexpr std::uint16_t encode() const {
    return static_cast<std::uint16_t>(static_cast<int>(mode) << 5 | shift);
  }

  /// Why a multiplier cannot scale like this; empty if it can.
  std::string multiply_problem() const;
};

/// The field has three bits; 6 and 7 are no mode.
enum class Saturation : std::uint8_t {
  None,
  Symmetric,
  Asymmetric,
  FourParameter,
  Symmetric32,
  Asymmetric32
};

/// A value of `hi` or more becomes `hi_set`, and one below `lo` becomes `lo_set`.
struct Bounds {
  std::int64_t lo = 0;
  std::int64_t lo_set = 0;
  std::int64_t hi = 0;
  std::int64_t hi_set = 0;

  bool operator==(const Bounds&) const = default;
};

/// The RND_SAT parameter of a store or an index.
struct RoundSat {
  Scale scale;
  Saturation saturation = Saturation::None;
  PReg first_bound;

  static constexpr RoundSat decode(std::uint16_t word) {
    return {Scale::decode(word), static_cast<Saturation>(word >> 13), PReg(word >> 7 & 63)};
  }
  constexpr std::uint16_t encode() const {
    return static_cast<std::uint16_t>(static_cast<int>(saturation) << 13 | first_bound.number << 7 |
                                      scale.encode());
  }

  /// How many parameters, from `first_bound`, the saturation reads.
  int bound_count() const;
  /// Why this is a `bad-parameter`; empty if it is sound.
  std::string problem() const;
  /// For a sound word that saturates. `type` is the instruction's.
  Bounds bounds(const Parameters& parameters, base::ElementType type) const;
};

/// "round(8)", or empty for no scaling.
std::string to_text(Scale scale);
/// "round(4) sat(0, 255)", or empty if it does nothing. The word must be sound.
std::string to_text(RoundSat word, const Parameters& parameters, base::ElementType type);

}  // namespace vcop::isa
