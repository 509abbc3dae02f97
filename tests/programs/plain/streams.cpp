#include "tests/programs/plain/streams.hpp"

#include <algorithm>
#include <cstdlib>

namespace vcop::plain {

Bytes background(Pixels src, Values& model, std::int64_t limit) {
  Bytes mask(src.size());
  for (std::size_t i = 0; i < src.size(); ++i) {
    const std::int64_t d = (src[i] << 8) - model[i];
    mask[i] = std::abs(d) > (limit << 8) ? 255 : 0;
    model[i] += d >> 3;
  }
  return mask;
}

Values fir(const Values& src, const Values& taps) {
  Values dst(src.size());
  for (std::size_t i = 0; i < src.size(); ++i) {
    std::int64_t sum = 16384;
    for (std::size_t k = 0; k < taps.size() && k <= i; ++k) sum += taps[k] * src[i - k];
    dst[i] = std::clamp<std::int64_t>(sum >> 15, -32768, 32767);
  }
  return dst;
}

}  // namespace vcop::plain
