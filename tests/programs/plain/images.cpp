#include "tests/programs/plain/images.hpp"

#include <algorithm>
#include <cstdlib>

#include "tests/programs/plain/median_network.hpp"

namespace vcop::plain {
namespace {

template <typename Filter>
Bytes filter_windows(Pixels src, std::size_t width, Filter filter) {
  const std::size_t height = src.size() / width;
  Bytes dst(src.size());
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* up = &src[(y == 0 ? y : y - 1) * width];
    const std::uint8_t* row = &src[y * width];
    const std::uint8_t* down = &src[std::min(y + 1, height - 1) * width];
    std::uint8_t* out = &dst[y * width];
    const auto put = [=](std::size_t left, std::size_t x, std::size_t right) {
      out[x] = static_cast<std::uint8_t>(filter(Window{up[left], up[x], up[right], row[left], row[x],
                                                       row[right], down[left], down[x], down[right]}));
    };
    // The borders stand apart, so that a compiler can vectorise the rest.
    put(0, 0, std::min<std::size_t>(1, width - 1));
    for (std::size_t x = 1; x + 1 < width; ++x) put(x - 1, x, x + 1);
    if (width > 1) put(width - 2, width - 1, width - 1);
  }
  return dst;
}

}  // namespace

Bytes sobel(Pixels src, std::size_t width) {
  return filter_windows(src, width, [](const Window& w) {
    const int gx = (w[2] + 2 * w[5] + w[8]) - (w[0] + 2 * w[3] + w[6]);
    const int gy = (w[6] + 2 * w[7] + w[8]) - (w[0] + 2 * w[1] + w[2]);
    return std::min(255, std::abs(gx) + std::abs(gy));
  });
}

Bytes gaussian(Pixels src, std::size_t width) {
  return filter_windows(src, width, [](const Window& w) {
    return (w[0] + w[2] + w[6] + w[8] + 2 * (w[1] + w[3] + w[5] + w[7]) + 4 * w[4] + 8) >> 4;
  });
}

Bytes median(Pixels src, std::size_t width) {
  return filter_windows(src, width, [](const Window& w) { return median_of(w); });
}

Bytes rgb_to_gray(Pixels rgb) {
  Bytes dst(rgb.size() / 3);
  for (const std::uint8_t* pixel = rgb.data(); std::uint8_t& grey : dst) {
    grey = static_cast<std::uint8_t>((77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) >> 8);
    pixel += 3;
  }
  return dst;
}

Histogram histogram(Pixels src) {
  Histogram bins{};
  for (const std::uint8_t pixel : src) ++bins[pixel];
  return bins;
}

Bytes lookup(Pixels src, Pixels table) {
  Bytes dst(src.size());
  std::ranges::transform(src, dst.begin(), [table](std::uint8_t pixel) { return table[pixel]; });
  return dst;
}

Bytes equalize(Pixels src) {
  Bytes table;
  std::uint64_t cdf = 0;
  for (const std::uint32_t count : histogram(src)) {
    cdf += count;
    table.push_back(static_cast<std::uint8_t>((255 * cdf + src.size() / 2) / src.size()));
  }
  return lookup(src, table);
}

double between_class_variance(const Histogram& bins, int level) {
  std::array<double, 2> count{};
  std::array<double, 2> sum{};
  for (int value = 0; const double bin : bins) {
    const std::size_t side = value > level ? 1 : 0;
    count[side] += bin;
    sum[side] += bin * value++;
  }
  if (count[0] == 0 || count[1] == 0) return 0;
  const double gap = sum[1] / count[1] - sum[0] / count[0];
  const double total = count[0] + count[1];
  return count[0] / total * count[1] / total * gap * gap;
}

int otsu_level(const Histogram& bins) {
  std::array<double, 256> variances{};
  for (int level = 0; double& variance : variances) variance = between_class_variance(bins, level++);
  return static_cast<int>(std::ranges::max_element(variances) - variances.begin());
}

Bytes binarize(Pixels src, int level) {
  Bytes dst(src.size());
  std::ranges::transform(src, dst.begin(), [level](std::uint8_t pixel) { return pixel > level ? 255 : 0; });
  return dst;
}

}  // namespace vcop::plain
