// The Kernel-C compiler, from text to finished kernels, on files of two sizes and two shapes.

#include <algorithm>
#include <string>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "kernelc/compile.hpp"

namespace vcop::bench {
namespace {

/// A nest of 25 lines, with work for the allocator and the scheduler. `bias` and `peak` live across it.
constexpr const char* sample_nest = R"(  for (int y = 0; y < height; y++) {
    __vector gain, a, b, c, d, product, sum, difference, big;
    __agen row = y * sizeof(*src);
    gain = (src + OFFSET)[row].onept();
    for (int x = 0; x < width / VCOP_SIMD_WIDTH; x++) {
      __agen from = y * pitch + x * STEP(src), to = y * width * 2 + x * STEP(dst);
      (a, b) = src[from].deinterleave();
      c = (src + pitch)[from];
      d = (src + 2 * pitch)[from];
      product = (a * gain).round(8);
      sum = product + bias;
      product = (b * gain).round(8);
      sum += product + c;
      (c, d).minmax();
      difference = d - c;
      product = difference * gain;
      big = product > sum;
      sum = select(big, product, sum);
      product = abs(a - b);
      difference += product * product;
      peak = max(sum, peak);
      dst[to] = sum.round(2).saturate();
      (dst + pitch)[to] = difference.predicate(big);
    }
  }
)";

std::string file_of(int lines, int nests_in_a_kernel) {
  std::string text = "#define STEP(p) (VCOP_SIMD_WIDTH * sizeof(*p))\n#define OFFSET 64\n";
  const std::string nest = sample_nest;
  const auto lines_in_a_kernel = nests_in_a_kernel * std::ranges::count(nest, '\n') + 3;
  for (int n = 0; n * lines_in_a_kernel < lines; ++n) {
    text +=
        fmt::format("void k{}(__vptr_int16 src, __vptr_int16 dst, int width, int height, int pitch) {{\n", n);
    text += "  __vector bias = 7, peak = 0;\n";
    for (int k = 0; k < nests_in_a_kernel; ++k) text += nest;
    text += "}\n";
  }
  return text;
}

void compile_file(benchmark::State& state, int lines, int nests_in_a_kernel) {
  const base::SourceFile file("bench.k", file_of(lines, nests_in_a_kernel));
  for ([[maybe_unused]] const auto turn : state) {
    base::Source source;
    base::Reporter reporter(source, "compiler");
    if (kernelc::compile(file, {}, source, reporter).kernels.empty())
      return state.SkipWithError("it was refused");
  }
}

BENCHMARK_CAPTURE(compile_file, a, 2'000, 4)->Name("Compiling 2,000 lines of Kernel-C, in 20 kernels");
BENCHMARK_CAPTURE(compile_file, b, 20'000, 4)->Name("Compiling 20,000 lines of Kernel-C, in 195 kernels");
BENCHMARK_CAPTURE(compile_file, c, 2'000, 80)->Name("Compiling 2,000 lines of Kernel-C, in one kernel");
BENCHMARK_CAPTURE(compile_file, d, 20'000, 800)->Name("Compiling 20,000 lines of Kernel-C, in one kernel");

}  // namespace
}  // namespace vcop::bench
