#pragma once

#include <span>
#include <string>

#include "suite/outcome.hpp"

namespace vcop::cli {

/// JUnit XML, with a suite for each file. There is one outcome for each case.
std::string junit_report(std::span<const TestCase> cases, std::span<const Outcome> outcomes);

}  // namespace vcop::cli
