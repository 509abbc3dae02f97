// Lowers a command's instructions in the order in which an iteration runs them.
#pragma once

#include "emu/jit/lower/lowering.hpp"

namespace vcop::emu::jit {

/// The inits and loads that follow a step of this loop, but not of every loop. `level` may be
/// CallFrame::first_level.
void lower_head(Lowering& lowering, int level);

/// Lowers whatever the heads leave, for each iteration of the unrolled loops.
void lower_body(Lowering& lowering);

}  // namespace vcop::emu::jit
