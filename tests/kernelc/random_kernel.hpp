// Seeded random Kernel-C kernels, each with a plain evaluator of its source.
//
// The evaluator runs the statements one after another, as C would, and knows nothing of commands or
// registers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vcop::kernelc_tests {

/// How the kernel uses its 16 vectors.
enum class Discipline : std::uint8_t {
  Registers,  ///< as the machine's rules allow, with vector n as Vn; so it is sure to fit with no added copy
  Named,      ///< the same, and some of them are spelled V0 to V15
  Free,       ///< with no thought for the machine, so it may need copies or not fit
};

/// The kernel is `random_kernel(src, offsets, dst, halves, one, two, three)`. `halves` points to `dst` as
/// halfwords, and the scalars are to be what their names say.
struct RandomKernel {
  std::string text;
  std::vector<int> operations;  ///< of each nest, with its copies
  std::vector<std::int16_t> src;
  std::vector<std::uint8_t> offsets;
  std::vector<std::int32_t> dst;  ///< what the evaluator leaves, starting from zeros
};

RandomKernel random_kernel(std::uint64_t seed, Discipline discipline);

}  // namespace vcop::kernelc_tests
