#pragma once

#include <cstdint>
#include <string>

namespace vcop::jit_tests {

/// How many of the programs tried so far ran in narrow lanes.
struct Coverage {
  int in_bytes = 0;
  int in_halfwords = 0;
};

/// Runs a seed's random program on both engines. If they differ or the JIT falls back, it gives the seed,
/// what went wrong and the program; else nothing.
std::string try_seed(std::uint64_t seed, Coverage& coverage);

}  // namespace vcop::jit_tests
