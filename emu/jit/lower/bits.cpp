#include "emu/jit/lower/bits.hpp"

namespace vcop::emu::jit {
namespace {

/// Of 32 bits, the lower `width` of each `2 * width`: 0x55555555, 0x33333333 and so on.
constexpr std::int64_t stripes(int width) { return 0xFFFFFFFF / ((std::int64_t{1} << width) + 1); }

}  // namespace

Vec count_bits(Vec a) {
  Vec sums = as_signed(a, 32);
  for (const int width : {1, 2, 4, 8, 16}) {
    sums = as_signed((sums & stripes(width)) + (sums >> width & stripes(width)), 32);
  }
  return a.builder->assume(sums, {0, 32});
}

Vec reverse_bits(Vec a) {
  Vec bits = as_signed(a, 32);
  for (const int width : {1, 2, 4, 8, 16}) {
    bits = as_signed((bits & stripes(width)) << width | (bits >> width & stripes(width)), 32);
  }
  return as_unsigned(bits, 32);
}

Vec top_bit(Vec a) {
  Vec position = a.like(-1);
  for (const int width : {32, 16, 8, 4, 2, 1}) {
    const std::int64_t low_bits = (std::int64_t{1} << width) - 1;
    const Vec step = greater(a, low_bits) & width;
    a = a.builder->assume(a >> step, {0, low_bits});
    position = position + step;
  }
  return position + a;
}

Vec binary_log(Vec a) {
  const Vec x = as_unsigned(a, 32);
  const Vec top = min(max(top_bit(x), a.like(17)), a.like(31));
  const Vec fraction = (x & ((a.like(1) << top) - 1)) << 28 >> top;
  const Vec result = select(greater(x, 0x1FFFF), ((top - 16) << 28) + fraction, x << 11);
  return a.builder->assume(result, Range::of(base::ElementType::U32));
}

Vec spread_bits(Vec a) {
  Vec bits = as_unsigned(a, 16);
  for (const int width : {8, 4, 2, 1}) bits = (bits | bits << width) & stripes(width);
  return bits;
}

Vec even_bits(Vec a) {
  Vec bits = a & stripes(1);
  for (const int width : {1, 2, 4, 8}) bits = (bits | bits >> width) & stripes(2 * width);
  return bits;
}

Vec transpose_bits(Vec a) {
  Vec result = a.like(0);
  for (int bit = 0; bit < isa::lane_count; ++bit) {
    const Vec lane = a.builder->literal([bit](int k) { return k == bit ? 0xFF : 0; });
    result = result | (bits_of(nonzero(a & (1 << bit))) & lane);
  }
  return result;
}

}  // namespace vcop::emu::jit
