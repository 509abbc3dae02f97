#include "tests/programs/plain/basics.hpp"

#include <algorithm>
#include <iterator>

namespace vcop::plain {

Bytes threshold(Pixels src, std::int64_t limit) {
  Bytes dst(src.size());
  std::ranges::transform(src, dst.begin(), [limit](std::uint8_t pixel) { return pixel > limit ? pixel : 0; });
  return dst;
}

Bytes compact(Pixels src, std::int64_t limit) {
  Bytes kept;
  std::ranges::copy_if(src, std::back_inserter(kept), [limit](std::uint8_t pixel) { return pixel > limit; });
  return kept;
}

Bytes transpose(Pixels src, std::size_t width) {
  const std::size_t height = src.size() / width;
  Bytes dst(src.size());
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) dst[x * height + y] = src[y * width + x];
  }
  return dst;
}

Values expand(Pixels flags, const Values& packed) {
  Values dst;
  for (std::size_t next = 0; const std::uint8_t flag : flags) {
    dst.push_back(flag != 0 ? packed.at(next++) : 0);
  }
  return dst;
}

Values interpolate(const Values& src, const Values& knots) {
  Values dst;
  for (const std::int64_t position : src) {
    const auto segment = static_cast<std::size_t>(position / 4096);
    const std::int64_t rise = knots.at(segment + 1) - knots.at(segment);
    dst.push_back(knots.at(segment) + ((rise * (position % 4096) + 2048) >> 12));
  }
  return dst;
}

Values weighted_histogram(Pixels src, Pixels weight) {
  Values bins(16);
  for (std::size_t i = 0; i < src.size(); ++i) bins[src[i] / 16] += weight[i];
  return bins;
}

Values circular_fir(const Values& ring, const Values& taps, std::size_t start, std::size_t length) {
  Values dst;
  for (std::size_t n = 0; n < length; ++n) {
    std::int64_t sum = 0;
    for (std::size_t t = 0; t < taps.size(); ++t) {
      sum += taps[t] * ring[(start + n + ring.size() - t % ring.size()) % ring.size()];
    }
    dst.push_back(std::clamp<std::int64_t>((sum + (1 << 14)) >> 15, INT16_MIN, INT16_MAX));
  }
  return dst;
}

}  // namespace vcop::plain
