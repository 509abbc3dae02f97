// The entry to lowering: what it is given, what it returns, and what it has relied on.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "emu/jit/ir/routine.hpp"
#include "emu/jit/memory_op.hpp"
#include "emu/jit/specialization_key.hpp"

namespace vcop::emu::jit {

/// What to compile.
struct CompileRequest {
  const isa::Command& command;
  std::span<const MemoryOp> memory_ops;
  const SpecializationKey& key;
  const Facts& facts;
  const SafeOffsets& safe_offsets;
};

/// The offsets from its Start that a memory op may touch.
struct Reach {
  std::optional<Range> trusted;  ///< with no test of bounds, because its safe offsets hold them
  std::optional<Range> tested;
};

/// What lowering relied on.
struct Premises {
  std::array<std::optional<Range>, Fact::count> facts;  ///< the range in which each must lie
  std::array<Reach, max_memory_ops> reaches;
};

/// What a caller must know of a routine.
struct Linkage {
  LoopSet loops = 0;  ///< see Routine
  int iterations_per_pass = 1;
  isa::VRegSet inputs = 0;  ///< the Variables that start with their registers' values
  isa::VRegSet wide_inputs = 0;
  isa::VRegSet results = 0;
  isa::VRegSet wide_results = 0;
};

struct Lowered {
  Routine routine;
  Premises premises;
  Linkage linkage;
};

Lowered lower(const CompileRequest& request);

}  // namespace vcop::emu::jit
