// Gives a routine a loop that runs two or four passes of a row at once. See PackedLoop.
#pragma once

#include <optional>
#include <vector>

#include "emu/jit/ir/routine.hpp"
#include "emu/jit/pack/dependence.hpp"
#include "emu/jit/pack/narrowing.hpp"

namespace vcop::emu::jit {

/// A lookup that a packed loop makes in a copy of one table, which serves only if all 8 are equal.
struct PackedLookup {
  int memory_op = 0;
  Range entries;
};

/// What a caller must know of a packed loop. Only a run can tell how far apart two memory ops are, so the
/// dependence test between them is left to the caller.
struct Packing {
  int passes = 0;
  RowStrides strides{};
  std::vector<RowAccess> accesses;
  unsigned read = 0;     ///< bit n is set if memory op n reads in the packed loop
  unsigned written = 0;  ///< or writes
  std::optional<PackedLookup> lookup;
};

/// Sets Routine::packed, in the narrowest lanes that hold the body's values. Returns nothing, and leaves the
/// routine alone, if none do or if the passes must run in turn.
std::optional<Packing> pack_rows(Routine& routine, const RowStrides& strides, HostSupport supports);

}  // namespace vcop::emu::jit
