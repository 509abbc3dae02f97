// The rules of the IR, on which the back end relies.
#pragma once

#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit {

/// Throws std::runtime_error, naming the first live node that breaks a rule. Every routine is verified before
/// it is emitted, so such a mistake sends the command to the reference engine.
void verify(const Routine& routine);

}  // namespace vcop::emu::jit
