// The addresses that a memory op can reach in a whole run, whatever the data.
#pragma once

#include "emu/command_run.hpp"
#include "emu/jit/memory_op.hpp"

namespace vcop::emu::jit {

/// Holds every byte that the memory op touches before the run ends or faults. `lo` exceeds `hi` if there is
/// none. Unlike a safe range, it counts what a load reads past its buffer.
Range footprint_of(const CommandRun& run, const MemoryOp& memory_op);

}  // namespace vcop::emu::jit
