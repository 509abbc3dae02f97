// The text of a comparison that fails, and of a test case's outcome.
#pragma once

#include <string>

#include "console/style.hpp"
#include "suite/outcome.hpp"

namespace vcop::console {

/// What differs, and below that the first few elements. Each line starts with `indent`.
std::string describe(const suite::WrongBuffer& buffer, std::string_view indent = "");

/// Its diagnostics, and then its other failures.
std::string describe(const suite::Outcome& outcome, Style style);

}  // namespace vcop::console
