#pragma once

// Interval arithmetic. Each result holds every value that the operation can give.

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/element_type.hpp"

namespace vcop::emu::jit {

/// The integers from `lo` to `hi`, both included.
struct Range {
  std::int64_t lo = 0;
  std::int64_t hi = 0;

  static constexpr Range only(std::int64_t value) { return {value, value}; }
  static constexpr Range of(base::ElementType type) { return {base::min_of(type), base::max_of(type)}; }
  /// What `bits` bits hold, read as signed.
  static constexpr Range of_bits(int bits) {
    const std::int64_t hi = std::numeric_limits<std::int64_t>::max() >> (64 - bits);
    return {-hi - 1, hi};
  }

  constexpr bool is_constant() const { return lo == hi; }
  constexpr bool is_natural() const { return lo >= 0; }
  constexpr bool contains(std::int64_t value) const { return lo <= value && value <= hi; }
  constexpr bool contains(Range other) const { return lo <= other.lo && other.hi <= hi; }
  constexpr bool fits(int bits) const { return of_bits(bits).contains(*this); }
  /// Whether a 32-bit lane holds it, read as signed.
  constexpr bool is_narrow() const { return fits(32); }
  /// Whether its low 32 bits tell all of it, read as signed or, if it is natural, as unsigned.
  constexpr bool fits_word() const { return fits(is_natural() ? 33 : 32); }
  /// The fewest bits that hold it, read as signed.
  int bits() const;

  bool operator==(const Range&) const = default;
};

constexpr Range hull(Range a, Range b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }
constexpr bool overlap(Range a, Range b) { return std::max(a.lo, b.lo) <= std::min(a.hi, b.hi); }
/// The intersection of two ranges, which must overlap.
constexpr Range common(Range a, Range b) { return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)}; }

/// Rounds outwards to one of a few sizes, so that code compiled for it suits similar values too.
Range loosened(Range range);

/// A result that could pass 64 bits is any 64-bit value.
Range operator+(Range a, Range b);
Range operator-(Range a, Range b);
Range operator*(Range a, Range b);
Range operator&(Range a, Range b);
Range operator|(Range a, Range b);
Range operator^(Range a, Range b);
/// Counts are 0..62.
Range operator<<(Range a, Range count);
Range operator>>(Range a, Range count);

}  // namespace vcop::emu::jit
