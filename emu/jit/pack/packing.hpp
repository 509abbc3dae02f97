// Gives a routine a loop that runs two or four passes at once: along a row, or across rows.
#pragma once

#include <optional>

#include "emu/jit/ir/routine.hpp"
#include "emu/jit/pack/narrowing.hpp"
#include "emu/jit/pack/preconditions.hpp"

namespace vcop::emu::jit {

/// Sets Routine::packed_loop or Routine::packed_rows, in the narrowest lanes that hold the body's values, and
/// for the strides of the present run. Returns nothing, and leaves the routine alone, if no lanes do or if
/// the passes must run in turn.
std::optional<Packing> pack(Routine& routine, const Preconditions& present, HostSupport supports);

}  // namespace vcop::emu::jit
