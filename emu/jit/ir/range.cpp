#include "emu/jit/ir/range.hpp"

#include <bit>

namespace vcop::emu::jit {
namespace {

constexpr Range any_value = Range::of_bits(64);

/// For an operation that is monotonic in each operand. `apply` says whether it overflowed.
template <class Apply>
Range over_corners(Range a, Range b, Apply apply) {
  Range result{any_value.hi, any_value.lo};
  for (const std::int64_t x : {a.lo, a.hi}) {
    for (const std::int64_t y : {b.lo, b.hi}) {
      std::int64_t corner = 0;
      if (apply(x, y, &corner)) return any_value;
      result = hull(result, Range::only(corner));
    }
  }
  return result;
}

/// A bitwise operation never needs more bits than its operands.
Range any_bits_of(Range a, Range b) {
  const Range all = Range::of_bits(hull(a, b).bits());
  return a.is_natural() && b.is_natural() ? Range{0, all.hi} : all;
}

}  // namespace

int Range::bits() const {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max(hi, ~lo)))) + 1;
}

Range loosened(Range range) {
  for (const int bits : {9, 13, 16, 17, 21, 25, 29, 32, 33, 40}) {
    if (!range.fits(bits)) continue;
    const Range all = Range::of_bits(bits);
    return {range.is_natural() ? 0 : all.lo, all.hi};
  }
  return any_value;
}

Range operator+(Range a, Range b) {
  return over_corners(a, b, [](auto x, auto y, auto* sum) { return __builtin_add_overflow(x, y, sum); });
}

Range operator-(Range a, Range b) {
  return over_corners(a, b, [](auto x, auto y, auto* rest) { return __builtin_sub_overflow(x, y, rest); });
}

Range operator*(Range a, Range b) {
  return over_corners(a, b, [](auto x, auto y, auto* out) { return __builtin_mul_overflow(x, y, out); });
}

Range operator&(Range a, Range b) {
  if (a.is_constant() && b.is_constant()) return Range::only(a.lo & b.lo);
  if (a.is_natural() && b.is_natural()) return {0, std::min(a.hi, b.hi)};
  if (a.is_natural() || b.is_natural()) return {0, a.is_natural() ? a.hi : b.hi};
  return any_bits_of(a, b);
}

Range operator|(Range a, Range b) {
  if (a.is_constant() && b.is_constant()) return Range::only(a.lo | b.lo);
  return any_bits_of(a, b);
}

Range operator^(Range a, Range b) {
  if (a.is_constant() && b.is_constant()) return Range::only(a.lo ^ b.lo);
  return any_bits_of(a, b);
}

Range operator<<(Range a, Range count) {
  return a * Range{std::int64_t{1} << count.lo, std::int64_t{1} << count.hi};
}

Range operator>>(Range a, Range count) {
  return {std::min(a.lo >> count.lo, a.lo >> count.hi), std::max(a.hi >> count.lo, a.hi >> count.hi)};
}

}  // namespace vcop::emu::jit
