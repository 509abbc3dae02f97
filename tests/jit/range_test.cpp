// The ranges decide where 32-bit lanes are enough, so each must hold every value that can arise.

#include "emu/jit/ir/range.hpp"

#include <random>

#include <gtest/gtest.h>

namespace vcop::emu::jit {
namespace {

TEST(Range, HoldsEveryResult) {
  std::mt19937_64 random(1);
  // A value, in a range that often ends at it.
  const auto draw = [&](int bits) {
    const auto number = [&] {
      return base::signed_bits(static_cast<std::int64_t>(random()), 1 + random() % bits);
    };
    const std::int64_t value = number();
    return std::pair(value, hull(Range::only(value), Range::only(random() % 4 == 0 ? value : number())));
  };
  for (int n = 0; n < 50'000; ++n) {
    const auto [x, a] = draw(41);
    const auto [y, b] = draw(22);
    const int shift = static_cast<int>(random() % 20);
    const Range count{shift / 2, shift + n % 2};
    ASSERT_TRUE((a + b).contains(x + y) && (a - b).contains(x - y) && (a * b).contains(x * y) &&
                (a & b).contains(x & y) && (a | b).contains(x | y) && (a ^ b).contains(x ^ y) &&
                (a << count).contains(x << shift) && (a >> count).contains(x >> shift) &&
                loosened(a).contains(a))
        << x << " and " << y;
  }
}

TEST(Range, GivesUpPast64Bits) {
  EXPECT_EQ(Range::of_bits(40) << Range::only(31), Range::of_bits(64));
  EXPECT_EQ(Range::of_bits(64) + Range::only(1), Range::of_bits(64));
}

}  // namespace
}  // namespace vcop::emu::jit
