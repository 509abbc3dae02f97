// The facts about a command that the JIT works out once.
#pragma once

#include <vector>

#include "emu/jit/memory_op.hpp"

namespace vcop::emu::jit {

/// What the JIT needs to know of a command, whatever its parameters.
struct CommandSummary {
  std::vector<MemoryOp> memory_ops;
  std::vector<isa::PReg> words;  ///< see SpecializationKey::words
  int max_unrolled = 1;          ///< the most iterations that one pass may hold
  unsigned tiled_loops = 0;      ///< bit n is set if loop n's trips differ from tile to tile
  bool has_streams = false;      ///< whether it has a COLLAT or an EXP

  CommandSummary(const isa::Program& program, const isa::Command& command);
};

}  // namespace vcop::emu::jit
