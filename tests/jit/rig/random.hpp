#pragma once

#include <cstdint>
#include <string>

namespace vcop::jit_tests {

/// Runs a seed's random program on both engines. If they differ or the JIT falls back, it gives the seed,
/// what went wrong and the program; else nothing.
std::string try_seed(std::uint64_t seed);

}  // namespace vcop::jit_tests
