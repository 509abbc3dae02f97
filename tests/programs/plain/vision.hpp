// The jobs of fast9, integral and remap, in plain C++. They follow the definitions, and share no trick with
// the kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tests/programs/plain/images.hpp"

namespace vcop::plain {

/// x and y
using Point = std::array<std::uint16_t, 2>;

/// Sorted by x, and then by y.
std::vector<Point> fast9(Pixels src, int width, int threshold, bool suppress);

std::vector<std::uint32_t> integral(Pixels src, std::size_t width);

/// `places` are in sixteenths of a pixel.
Bytes remap(Pixels src, int width, std::span<const Point> places);

}  // namespace vcop::plain
