// Moves the data of a transfer.
#pragma once

#include "emu/observer.hpp"

namespace vcop::emu {

/// Moves the bytes of a descriptor, and marks those in local memory as set.
void copy_rows(const isa::Program& program, Machine& machine, const Move& move);

}  // namespace vcop::emu
