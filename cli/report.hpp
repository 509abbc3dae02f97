#pragma once

#include <string>

#include "driver/run.hpp"

namespace vcop::cli {

/// The JSON of --report. `run` is null if the program did not load.
std::string report(const api::Run* run, const isa::Diagnostics& diagnostics);

}  // namespace vcop::cli
