// Packs consecutive passes of one row. See PackedLoop.
#pragma once

#include <optional>

#include "emu/jit/pack/narrowing.hpp"
#include "emu/jit/pack/packed_work.hpp"

namespace vcop::emu::jit {

/// Returns nothing if the lanes do not hold the body's values, or if a variable feeds itself.
std::optional<PackedLoop> pack_along_row(const Routine& routine, const PackedWork& work, NarrowLanes lanes,
                                         const LoopStrides& strides);

}  // namespace vcop::emu::jit
