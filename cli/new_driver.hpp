// The files that `vcop new` writes for an existing Kernel-C file.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "suite/run_spec.hpp"

namespace vcop::cli {

/// Each path and its contents: the program, its test, and then any data.
using NewFiles = std::vector<std::pair<std::string, std::string>>;

/// A driver in assembly for the kernel of `spec`, and a test that expects what the kernel gives now. It
/// prints the diagnostics, and throws EarlyExit after an error.
NewFiles driver_files(const suite::RunSpec& spec, const std::string& stem);

}  // namespace vcop::cli
