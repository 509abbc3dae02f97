#pragma once

#include "emu/jit/lower/lowering.hpp"

namespace vcop::emu::jit {

/// The inits and loads that follow a step of this loop, but not of every loop. `level` may be
/// Frame::first_level.
void lower_head(Pass& pass, int level);

/// All the rest, for each iteration of the unrolled loops.
void lower_body(Pass& pass);

}  // namespace vcop::emu::jit
