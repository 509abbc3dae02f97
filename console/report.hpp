// The JSON that --report writes.
#pragma once

#include <string>

#include "driver/run.hpp"
#include "profile/profile.hpp"
#include "suite/streamed_run.hpp"

namespace vcop::console {

/// `run` is null if the program did not load.
std::string report(const driver::Run* run, const base::Diagnostics& diagnostics);
/// Of the calls of a C test bench.
std::string report(const profile::Profile& calls, double host_seconds, const base::Diagnostics& diagnostics);
/// Of the items of a stream.
std::string report(const suite::StreamTotals& stream, bool has_frames, const base::Diagnostics& diagnostics);

}  // namespace vcop::console
