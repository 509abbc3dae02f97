#pragma once

// One call of compiled code: the run's state goes into a CallFrame, and comes back out of it.

#include <cstdint>
#include <vector>

#include "emu/jit/compiled_command.hpp"

namespace vcop::emu::jit {

/// Memory that calls use one after another.
struct Workspace {
  CallFrame frame;
  std::vector<std::uint8_t> staging;
  std::vector<isa::LaneMask> tapped_masks;
  std::vector<std::int32_t> tapped_lanes;
};

/// Runs `budget` iterations, or to the end of the row that they end in, unless the run stops or a test fails
/// sooner. It gives how many it completed, and leaves their taps' record in the workspace.
std::uint64_t call(const CompiledCommand& compiled, const Context& context, const CommandSummary& summary,
                   const Plan& plan, std::uint64_t budget, Workspace& workspace);

}  // namespace vcop::emu::jit
