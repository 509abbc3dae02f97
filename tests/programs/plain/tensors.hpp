#pragma once

// The jobs of programs/tensors, in plain C++. Tensors are flat and row-major, and hold s8 values as bytes.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tests/programs/plain/images.hpp"

namespace vcop::plain {

/// Both tensors have `rows` indices before the axis that joins them.
Bytes concat(Pixels a, Pixels b, std::size_t rows);
/// max(sign * x, 0), saturated.
Bytes relu(Pixels src, int sign);
/// Each matrix of the batch has `rows` x `columns`.
Bytes transpose_each(Pixels batch, std::size_t rows, std::size_t columns);
/// 3 x 3, padded with zeros, rounded and saturated.
Bytes depthwise(Pixels src, Pixels taps, std::ptrdiff_t height, std::ptrdiff_t width, int shift);
/// With the bias, rounded and clamped to 0..127.
Bytes pointwise(Pixels src, Pixels weights, const std::vector<std::int64_t>& bias, int shift);
/// 3 x 3 over all channels, padded with zeros, with the bias, rounded and clamped to 0..127.
Bytes convolve(Pixels src, Pixels weights, const std::vector<std::int64_t>& bias, std::ptrdiff_t height,
               std::ptrdiff_t width, int shift);

}  // namespace vcop::plain
