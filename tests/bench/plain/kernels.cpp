#include "tests/bench/plain/kernels.hpp"

#include <algorithm>
#include <array>

#include "tests/programs/plain/median_network.hpp"

namespace vcop::bench {
namespace {

constexpr int pixels = 16384;
constexpr int src_pitch = 136;
constexpr int dst_pitch = 128;

template <class Element>
Element* as(std::vector<std::uint8_t>& bytes) {
  return reinterpret_cast<Element*>(bytes.data());
}

}  // namespace

void saturating_add(Buffers& buffers) {
  const auto* a = as<std::int16_t>(buffers.src);
  const auto* b = as<std::int16_t>(buffers.aux);
  auto* __restrict sum = as<std::int16_t>(buffers.dst);
  for (int i = 0; i < 8192; ++i) sum[i] = static_cast<std::int16_t>(std::clamp(a[i] + b[i], -32768, 32767));
}

void fir(Buffers& buffers) {
  std::array<std::int16_t, 9> taps{};
  std::copy_n(as<std::int16_t>(buffers.aux), taps.size(), taps.begin());
  const std::uint8_t* src = buffers.src.data();
  std::uint8_t* __restrict dst = buffers.dst.data();
  for (int y = 0; y < 96; ++y) {
    for (int x = 0; x < dst_pitch; ++x) {
      int sum = 128;
      for (int n = 0; n < 9; ++n) sum += taps[n] * src[(y + n / 3) * src_pitch + x + n % 3];
      dst[y * dst_pitch + x] = static_cast<std::uint8_t>(std::clamp(sum >> 8, 0, 255));
    }
  }
}

void median(Buffers& buffers) {
  const std::uint8_t* src = buffers.src.data();
  std::uint8_t* __restrict dst = buffers.dst.data();
  for (int y = 1; y < 97; ++y) {
    for (int x = 0; x < dst_pitch; ++x) {
      plain::Window window{};
      for (int n = 0; n < 9; ++n) window[n] = src[(y + n / 3) * src_pitch + x + n % 3];
      dst[y * dst_pitch + x] = plain::median_of(window);
    }
  }
}

void lookup(Buffers& buffers) {
  const std::uint8_t* src = buffers.src.data();
  const std::uint8_t* table = buffers.aux.data();
  std::uint8_t* __restrict dst = buffers.dst.data();
  for (int i = 0; i < pixels; ++i) dst[i] = table[src[i]];
}

void histogram(Buffers& buffers) {
  const std::uint8_t* src = buffers.src.data();
  auto* __restrict bins = as<std::uint32_t>(buffers.dst);
  for (int i = 0; i < pixels; i += 8) {
    for (int k = 0; k < 8; ++k) ++bins[256 * k + src[i + k]];
  }
}

/// It has no branch for a photograph to defeat.
void compaction(Buffers& buffers) {
  const std::uint8_t* src = buffers.src.data();
  std::uint8_t* __restrict next = buffers.dst.data();
  for (int i = 0; i < pixels; ++i) {
    *next = src[i];
    next += src[i] > 128 ? 1 : 0;
  }
  if (next != buffers.dst.data() + pixels) *next = 0;
}

void wide_sums(Buffers& buffers) {
  const auto* a = as<std::int16_t>(buffers.src);
  const auto* b = as<std::int16_t>(buffers.aux);
  auto* dst = as<std::int32_t>(buffers.dst);
  for (int row = 0; row < 4; ++row) {
    std::array<std::int64_t, 8> sums{};
    for (int i = 0; i < 256; ++i) {
      for (int k = 0; k < 8; ++k) sums[k] += a[(row * 256 + i) * 8 + k] * b[i * 8 + k];
    }
    for (int k = 0; k < 8; ++k) dst[row * 8 + k] = static_cast<std::int32_t>((sums[k] + 128) >> 8);
  }
}

}  // namespace vcop::bench
