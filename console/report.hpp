// The JSON that --report writes.
#pragma once

#include <string>

#include "driver/run.hpp"

namespace vcop::console {

/// `run` is null if the program did not load.
std::string report(const driver::Run* run, const base::Diagnostics& diagnostics);

}  // namespace vcop::console
