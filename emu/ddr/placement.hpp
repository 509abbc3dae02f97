// Where frames lie in DDR. Only timing depends on it.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/program.hpp"

namespace vcop::emu {

/// The address of each frame, by BufferId; 0 for what is not a frame. One that the program has not placed
/// starts at the first multiple of 4 KB after the frames before it from which it overlaps no placed one.
std::vector<std::int64_t> frame_addresses(const isa::Program& program);

}  // namespace vcop::emu
