// Packs the same pass of consecutive rows. See PackedRows.
#pragma once

#include <optional>

#include "emu/jit/pack/narrowing.hpp"
#include "emu/jit/pack/packed_work.hpp"

namespace vcop::emu::jit {

/// `along` is from one pass of a row to the next, and `across` from one row to the next. Returns nothing if
/// the lanes do not hold the body's values, or if a row needs all of the one before.
std::optional<PackedRows> pack_across_rows(const Routine& routine, const PackedWork& work, NarrowLanes lanes,
                                           const LoopStrides& along, const LoopStrides& across);

}  // namespace vcop::emu::jit
