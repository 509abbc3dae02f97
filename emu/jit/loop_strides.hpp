#pragma once

// Where the loops take the generators, worked out without stepping.

#include <array>
#include <cstdint>

#include "emu/command_run.hpp"
#include "emu/jit/ir/range.hpp"
#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit {

/// How far a generator moves when each counter alone goes up by one. It wraps at 64 bits.
using Strides = std::array<std::uint64_t, isa::loop_count>;
Strides strides_of(const CommandRun& run, int agen);

/// Every generator's stride in one loop.
LoopStrides loop_strides_of(const CommandRun& run, int loop);

/// The values that a generator takes in the whole run.
Range extent_of(const CommandRun& run, int agen);

/// The loop that stepped last, or CallFrame::first_level.
int last_level(const CommandRun& run);

/// Whether the run stands before an iteration, in a state that its own steps could have led to. A debugger
/// may have left it otherwise.
bool is_between_iterations(const CommandRun& run);

/// Moves from the start of an iteration to the start of a later one.
void skip_iterations(CommandRun& run, std::uint64_t count);

}  // namespace vcop::emu::jit
