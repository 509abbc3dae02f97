#include "tests/programs/plain/tensors.hpp"

#include <algorithm>

namespace vcop::plain {
namespace {

std::int64_t as_s8(std::uint8_t byte) { return static_cast<std::int8_t>(byte); }

std::uint8_t requantize(std::int64_t sum, int shift, std::int64_t lowest) {
  const std::int64_t half = (std::int64_t{1} << shift) / 2;
  return static_cast<std::uint8_t>(std::clamp<std::int64_t>((sum + half) >> shift, lowest, 127));
}

/// The sum of the 3 x 3 window around (y, x), times `taps`. Pixels outside the plane are 0.
std::int64_t filter_at(Pixels plane, Pixels taps, std::ptrdiff_t width, std::ptrdiff_t y, std::ptrdiff_t x) {
  const std::ptrdiff_t height = std::ssize(plane) / width;
  std::int64_t sum = 0;
  for (int tap = 0; tap < 9; ++tap) {
    const std::ptrdiff_t row = y + tap / 3 - 1;
    const std::ptrdiff_t column = x + tap % 3 - 1;
    if (row < 0 || row >= height || column < 0 || column >= width) continue;
    sum += as_s8(plane[row * width + column]) * as_s8(taps[tap]);
  }
  return sum;
}

}  // namespace

Bytes concat(Pixels a, Pixels b, std::size_t rows) {
  Bytes dst;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Pixels part : {a, b}) {
      const Pixels piece = part.subspan(row * (part.size() / rows), part.size() / rows);
      dst.insert(dst.end(), piece.begin(), piece.end());
    }
  }
  return dst;
}

Bytes relu(Pixels src, int sign) {
  Bytes dst(src.size());
  std::ranges::transform(src, dst.begin(),
                         [sign](std::uint8_t x) { return requantize(sign * as_s8(x), 0, 0); });
  return dst;
}

Bytes transpose_each(Pixels batch, std::size_t rows, std::size_t columns) {
  Bytes dst(batch.size());
  for (std::size_t start = 0; start < batch.size(); start += rows * columns) {
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t c = 0; c < columns; ++c) dst[start + c * rows + r] = batch[start + r * columns + c];
    }
  }
  return dst;
}

Bytes depthwise(Pixels src, Pixels taps, std::ptrdiff_t height, std::ptrdiff_t width, int shift) {
  Bytes dst;
  for (std::ptrdiff_t c = 0; c < std::ssize(taps) / 9; ++c) {
    const Pixels plane = src.subspan(c * height * width, height * width);
    for (std::ptrdiff_t y = 0; y < height; ++y) {
      for (std::ptrdiff_t x = 0; x < width; ++x) {
        dst.push_back(requantize(filter_at(plane, taps.subspan(9 * c, 9), width, y, x), shift, -128));
      }
    }
  }
  return dst;
}

Bytes pointwise(Pixels src, Pixels weights, const std::vector<std::int64_t>& bias, int shift) {
  const std::size_t channels = weights.size() / bias.size();
  const std::size_t pixels = src.size() / channels;
  Bytes dst;
  for (std::size_t k = 0; k < bias.size(); ++k) {
    std::vector<std::int64_t> sums(pixels, bias[k]);
    for (std::size_t c = 0; c < channels; ++c) {
      const std::int64_t weight = as_s8(weights[k * channels + c]);
      for (std::size_t p = 0; p < pixels; ++p) sums[p] += weight * as_s8(src[c * pixels + p]);
    }
    for (const std::int64_t sum : sums) dst.push_back(requantize(sum, shift, 0));
  }
  return dst;
}

Bytes convolve(Pixels src, Pixels weights, const std::vector<std::int64_t>& bias, std::ptrdiff_t height,
               std::ptrdiff_t width, int shift) {
  const std::ptrdiff_t pixels = height * width;
  const std::ptrdiff_t channels = std::ssize(src) / pixels;
  Bytes dst;
  for (std::ptrdiff_t k = 0; k < std::ssize(bias); ++k) {
    std::vector<std::int64_t> sums(pixels, bias[k]);
    for (std::ptrdiff_t c = 0; c < channels; ++c) {
      const Pixels plane = src.subspan(c * pixels, pixels);
      const Pixels taps = weights.subspan(9 * (k * channels + c), 9);
      for (std::ptrdiff_t p = 0; p < pixels; ++p)
        sums[p] += filter_at(plane, taps, width, p / width, p % width);
    }
    for (const std::int64_t sum : sums) dst.push_back(requantize(sum, shift, 0));
  }
  return dst;
}

}  // namespace vcop::plain
