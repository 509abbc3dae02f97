#pragma once

// From the types of the other folders, which may change, to the public ones, which may not.

#include <vector>

#include <vcop/diagnostic.hpp>

#include "base/error.hpp"

namespace vcop::api {

std::vector<Diagnostic> to_public(const base::Diagnostics& diagnostics);

/// Calls `work`, and turns an base::Error into the public Error.
auto with_public_errors(auto work) {
  try {
    return work();
  } catch (const base::Error& error) {
    throw Error(to_public({error.diagnostic()}));
  }
}

}  // namespace vcop::api
