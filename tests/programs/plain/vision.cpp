#include "tests/programs/plain/vision.hpp"

#include <algorithm>
#include <cstdlib>

namespace vcop::plain {
namespace {

/// 0 for a pixel that is no corner.
int corner_score(Pixels src, int width, int x, int y, int threshold) {
  constexpr std::array dx{0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
  const auto difference = [&](int k) {
    return src[(y + dx[(k + 12) % 16]) * width + x + dx[k % 16]] - src[y * width + x];
  };
  bool is_corner = false;
  int score = 0;
  for (int start = 0; start < 16; ++start) {
    score += std::abs(difference(start));
    for (const int sign : {1, -1}) {
      int length = 0;
      while (length < 9 && sign * difference(start + length) > threshold) ++length;
      is_corner = is_corner || length == 9;
    }
  }
  return is_corner ? score : 0;
}

}  // namespace

std::vector<Point> fast9(Pixels src, int width, int threshold, bool suppress) {
  const int height = static_cast<int>(src.size()) / width;
  std::vector<int> scores(src.size());
  for (int y = 3; y < height - 3; ++y) {
    for (int x = 3; x < width - 3; ++x) scores[y * width + x] = corner_score(src, width, x, y, threshold);
  }
  std::vector<Point> corners;
  for (int x = 3; x < width - 3; ++x) {
    for (int y = 3; y < height - 3; ++y) {
      const int at = y * width + x;
      const std::array neighbours{-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1};
      const bool is_peak =
          std::ranges::all_of(neighbours, [&](int step) { return scores[at] > scores[at + step]; });
      if (suppress ? is_peak : scores[at] > 0)
        corners.push_back({static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y)});
    }
  }
  return corners;
}

std::vector<std::uint32_t> integral(Pixels src, std::size_t width) {
  std::vector<std::uint32_t> sums(src.size());
  std::uint32_t in_row = 0;
  for (std::size_t at = 0; at < src.size(); ++at) {
    in_row = (at % width == 0 ? 0 : in_row) + src[at];
    sums[at] = in_row + (at < width ? 0 : sums[at - width]);
  }
  return sums;
}

Bytes remap(Pixels src, int width, std::span<const Point> places) {
  const int height = static_cast<int>(src.size()) / width;
  const auto pixel = [&](int x, int y) {
    return src[std::min(y, height - 1) * width + std::min(x, width - 1)];
  };
  Bytes dst;
  for (const auto& [across, down] : places) {
    const int x = across / 16;
    const int y = down / 16;
    const int right = across % 16;
    const int below = down % 16;
    const int sum = (16 - right) * (16 - below) * pixel(x, y) + right * (16 - below) * pixel(x + 1, y) +
                    (16 - right) * below * pixel(x, y + 1) + right * below * pixel(x + 1, y + 1);
    dst.push_back(static_cast<std::uint8_t>((sum + 128) >> 8));
  }
  return dst;
}

}  // namespace vcop::plain
