// The reference engine: the machine as docs/instructions.md describes it, one instruction at a time.
#pragma once

#include <cstdint>

#include "emu/context.hpp"

namespace vcop::emu::reference {

/// Moves on to the next instruction that happens, ending iterations on the way. It executes nothing.
void settle(const Context& context);

/// Executes the instruction that settle() found, and settles again. A fault leaves everything as it was.
void step(const Context& context);

/// Runs, from anywhere in an iteration, until the run is done, faults or has completed `iterations` more.
void run(const Context& context, std::uint64_t iterations);

}  // namespace vcop::emu::reference
