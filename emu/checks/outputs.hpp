// `unwritten-output`: elements of a program's results that nothing has set.
#pragma once

#include <span>

#include "emu/dma/byte_set.hpp"
#include "emu/system.hpp"

namespace vcop::emu {

/// Checks each `out` buffer and frame at the end of a run. Local memory has its marks; a frame is set where
/// `drained` says, or wholly if it has contents or was `supplied`.
void check_outputs(System& system, const ByteSet& drained, std::span<const isa::BufferId> supplied);

}  // namespace vcop::emu
