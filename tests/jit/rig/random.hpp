#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace vcop::jit_tests {

/// How many of the programs tried so far did each thing.
struct Coverage {
  int in_bytes = 0;  ///< ran in narrow lanes
  int in_halfwords = 0;
  int across_rows = 0;
  int checked_on_jit = 0;               ///< ran wholly on the JIT with the checks on
  std::map<std::string, int> warnings;  ///< raised this warning in such a run
};

/// Runs a seed's random program on both engines, with the checks off and on. If they differ, or the JIT falls
/// back without the checks, it gives the seed, what went wrong and the program; else nothing.
std::string try_seed(std::uint64_t seed, Coverage& coverage);

}  // namespace vcop::jit_tests
