#include "base/diagnostic.hpp"

#include <algorithm>

namespace vcop::base {

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics,
                             [](const Diagnostic& d) { return d.severity != Severity::Warning; });
}

}  // namespace vcop::base
