#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace vcop::plain {

/// Row by row.
using Window = std::array<std::uint8_t, 9>;

/// Paeth's network of 19 exchanges.
inline std::uint8_t median_of(Window w) {
  const auto sort = [&w](std::size_t i, std::size_t j) {
    const std::uint8_t low = w[i] < w[j] ? w[i] : w[j];
    w[j] = w[i] < w[j] ? w[j] : w[i];
    w[i] = low;
  };
  sort(1, 2), sort(4, 5), sort(7, 8), sort(0, 1), sort(3, 4), sort(6, 7), sort(1, 2), sort(4, 5), sort(7, 8);
  sort(0, 3), sort(5, 8), sort(4, 7), sort(3, 6), sort(1, 4), sort(2, 5), sort(4, 7);
  sort(4, 2), sort(6, 4), sort(4, 2);
  return w[4];
}

}  // namespace vcop::plain
