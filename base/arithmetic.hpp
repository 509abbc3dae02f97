// Integer arithmetic on sizes and counts.
#pragma once

#include <cstdint>

namespace vcop::base {

/// In both of these, `n` is not negative and `step` is positive.
constexpr std::int64_t ceil_div(std::int64_t n, std::int64_t step) { return (n + step - 1) / step; }
constexpr std::int64_t round_up(std::int64_t n, std::int64_t step) { return ceil_div(n, step) * step; }

/// The product of two counts, or `cap` if that is less. A negative count gives 0.
constexpr std::int64_t saturating_product(std::int64_t a, std::int64_t b, std::int64_t cap = INT64_MAX) {
  std::int64_t product = 0;
  if (a < 0 || b < 0) return 0;
  return __builtin_mul_overflow(a, b, &product) || product > cap ? cap : product;
}

}  // namespace vcop::base
