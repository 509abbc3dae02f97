// Seeded random numbers, with a taste for the edges of each type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "base/element_type.hpp"

namespace vcop::test_support {

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean one program.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : state_(seed) { state_ = bits(); }

  std::uint64_t bits() {
    std::uint64_t x = state_ += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }
  int below(std::uint64_t count) { return static_cast<int>((bits() >> 32) * count >> 32); }
  /// Both ends included.
  int between(std::int64_t lo, std::int64_t hi) { return static_cast<int>(lo + below(hi - lo + 1)); }
  bool percent(int chance) { return below(100) < chance; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }
  template <class Range>
  const auto& pick(const Range& choices) {
    return choices[below(std::size(choices))];
  }

  /// Within one of a power of two where some type or operand ends, or of its negative.
  std::int64_t edge(base::ElementType type) {
    const int width = 8 * base::size_of(type);
    const int bit = pick({0, 7, 8, 15, 16, 16, 17, 24, 30, 31, 31, 32});
    const std::int64_t power = std::int64_t{1} << (bit > width ? width - bit % 2 : bit);
    const std::int64_t near = power + between(-1, 1);
    return base::extend(percent(50) ? near : -near, type);
  }
  std::int64_t any(base::ElementType type) { return base::extend(static_cast<std::int64_t>(bits()), type); }
  std::int64_t small(base::ElementType type) { return between(base::is_signed(type) ? -8 : 0, 16); }
  std::int64_t value(base::ElementType type) {
    return percent(45) ? edge(type) : percent(55) ? small(type) : any(type);
  }

 private:
  std::uint64_t state_;
};

}  // namespace vcop::test_support
