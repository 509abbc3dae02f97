#pragma once

// The jobs of programs/frames, in plain C++. They follow the definitions, and share no trick with the
// kernels.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vcop::plain {

using Pixels = std::span<const std::uint8_t>;
using Bytes = std::vector<std::uint8_t>;
using Histogram = std::array<std::uint32_t, 256>;

/// These take rows of `width` pixels, and replicate the borders.
Bytes sobel(Pixels src, std::size_t width);
Bytes gaussian(Pixels src, std::size_t width);
Bytes median(Pixels src, std::size_t width);

Bytes rgb_to_gray(Pixels rgb);
Histogram histogram(Pixels src);
Bytes lookup(Pixels src, Pixels table);
Bytes equalize(Pixels src);

/// Between the pixels up to `level` and those above it; 0 if either class is empty.
double between_class_variance(const Histogram& bins, int level);
/// The lowest level of the largest variance.
int otsu_level(const Histogram& bins);
/// 255 above `level`, else 0.
Bytes binarize(Pixels src, int level);

}  // namespace vcop::plain
