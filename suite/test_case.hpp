// The cases of *.test.toml files. A malformed file throws base::Error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "suite/run_spec.hpp"

namespace vcop::suite {

struct AllowedCycles {
  std::int64_t least = 0;
  std::int64_t most = 0;
};

struct TestCase {
  std::string file;
  int line = 0;
  std::string name;  ///< unique in its file
  RunSpec spec;
  std::optional<AllowedCycles> cycles;
  std::vector<std::string> diagnostics;  ///< the names of those that it must raise
};

bool is_test_file(const std::string& path);

/// The files that `paths` name or hold, each once, and in the same order on every machine.
std::vector<std::string> find_test_files(const std::vector<std::string>& paths);

std::vector<TestCase> read_cases(const std::string& path);

}  // namespace vcop::suite
