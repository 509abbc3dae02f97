// What a C bench pays for a repeated k_vloops(). The kernel has one iteration, and the time includes its
// command, so it is an upper bound on what the call adds.

#include "calls.h"

#include <array>

#include <benchmark/benchmark.h>

namespace vcop::bench {
namespace {

enum class Buffers : std::uint8_t { Same, PingPong, Ordinary };

void repeat_vloops(benchmark::State& state, Buffers buffers) {
  const auto allocate = [](int heap) {
    return static_cast<std::uint8_t*>(vcop_malloc(heap, VCOP_SIMD_WIDTH));
  };
  std::array<std::uint8_t, VCOP_SIMD_WIDTH> ordinary{};
  std::uint8_t* const src = allocate(VCOP_IBUFLA);
  std::uint8_t* const dst = buffers == Buffers::Ordinary ? ordinary.data() : allocate(VCOP_IBUFHA);
  std::array<std::array<unsigned short, PARAM_SIZE_copy_vector>, 2> blocks{};
  copy_vector_init(src, dst, blocks[0].data());
  copy_vector_init(allocate(VCOP_IBUFLB), allocate(VCOP_IBUFHB), blocks[1].data());
  src[0] = 7;
  dst[0] = 0;

  std::size_t next = 0;
  for ([[maybe_unused]] const auto turn : state) {
    copy_vector_vloops(blocks[next].data());
    if (buffers == Buffers::PingPong) next ^= 1;
  }
  if (dst[0] != 7) state.SkipWithError("the kernel did not copy");
  state.SetLabel("one iteration, with the cycle model");
  vcop_minit();
}

BENCHMARK_CAPTURE(repeat_vloops, same, Buffers::Same)->Name("k_vloops from C");
BENCHMARK_CAPTURE(repeat_vloops, ping_pong, Buffers::PingPong)->Name("k_vloops on two blocks in turn");
BENCHMARK_CAPTURE(repeat_vloops, ordinary, Buffers::Ordinary)->Name("k_vloops on an ordinary array");

}  // namespace
}  // namespace vcop::bench
