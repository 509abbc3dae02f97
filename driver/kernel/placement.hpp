// Chooses a memory for each of a kernel's pointers.
#pragma once

#include <map>
#include <span>
#include <string>

#include "driver/kernel/survey.hpp"

namespace vcop::driver {

/// Gives an address to each buffer, of which there is one for each of the survey's pointers. Those that
/// `places` does not name go where the cycle model finds the call fastest. Throws base::Error if they do not
/// fit.
void place_buffers(std::span<isa::Buffer> buffers, const Survey& survey,
                   const std::map<std::string, isa::Region>& places);

}  // namespace vcop::driver
