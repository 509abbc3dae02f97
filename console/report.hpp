// The JSON that --report writes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "driver/run.hpp"
#include "profile/profile.hpp"
#include "suite/streamed_run.hpp"

namespace vcop::console {

/// `run` is null if the program did not load.
std::string report(const driver::Run* run, const base::Diagnostics& diagnostics,
                   std::optional<std::int64_t> cycles_on_one_core = {});
/// Of the calls of a C test bench.
std::string report(const profile::Profile& calls, double host_seconds, const base::Diagnostics& diagnostics);
/// Of the items of a stream.
std::string report(const suite::StreamTotals& stream, bool has_frames, const base::Diagnostics& diagnostics);

}  // namespace vcop::console
