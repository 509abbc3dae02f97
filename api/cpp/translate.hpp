#pragma once

// Between the types of the other folders, which may change, and the public ones, which may not.

#include <vector>

#include <vcop/program.hpp>

#include "base/error.hpp"
#include "driver/load.hpp"
#include "emu/settings.hpp"

namespace vcop::api {

std::vector<Diagnostic> to_public(const base::Diagnostics& diagnostics);
ElementType to_public(base::ElementType type);

/// These three throw base::Error for an option that means nothing.
driver::Request to_request(const std::string& path, const AssemblyOptions& options);
emu::Settings to_settings(const RunOptions& options);
base::WarningPolicy to_policy(const RunOptions& options);

/// Calls `work`, and turns a base::Error into the public Error.
auto with_public_errors(auto work) {
  try {
    return work();
  } catch (const base::Error& error) {
    throw Error(to_public({error.diagnostic()}));
  }
}

}  // namespace vcop::api
