// Rules out `uninit-read` for a call of compiled code, from the marks as they stand. A run only sets marks.
#pragma once

#include "emu/jit/plan.hpp"

namespace vcop::emu::jit {

/// False if every byte that a load can read in its safe range is set already, or lies in its buffer's slack.
bool may_read_unset(const Context& context, const MemoryOp& load, const MemoryOpPlan& plan);

}  // namespace vcop::emu::jit
