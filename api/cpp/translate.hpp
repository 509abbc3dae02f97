#pragma once

// From the types of the other folders, which may change, to the public ones, which may not.

#include <vector>

#include <vcop/diagnostic.hpp>

#include "api/error.hpp"

namespace vcop::api {

std::vector<Diagnostic> to_public(const isa::Diagnostics& diagnostics);

/// Calls `work`, and turns an io::Error into the public Error.
auto with_public_errors(auto work) {
  try {
    return work();
  } catch (const io::Error& error) {
    throw Error(to_public({to_diagnostic(error)}));
  }
}

}  // namespace vcop::api
