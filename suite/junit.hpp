// The results of test cases as JUnit XML.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "suite/outcome.hpp"

namespace vcop::suite {

/// There is a suite for each file, and one outcome for each case. `explain` gives the text of a failure.
std::string junit_report(std::span<const TestCase> cases, std::span<const Outcome> outcomes,
                         const std::function<std::string(const Outcome&)>& explain);

}  // namespace vcop::suite
