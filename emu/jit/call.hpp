#pragma once

// One call of compiled code: the run's state goes into a Frame, and comes back out of it.

#include <cstdint>
#include <vector>

#include "emu/jit/kernel.hpp"

namespace vcop::emu::jit {

/// Memory that calls use one after another.
struct Workspace {
  Frame frame;
  std::vector<std::uint8_t> staging;
  std::vector<isa::LaneMask> tapped_masks;
  std::vector<std::int32_t> tapped_lanes;
};

struct CallResult {
  std::uint64_t iterations = 0;  ///< that it completed; the taps' record is in the Workspace
  bool abandoned = false;        ///< the next one is for the reference engine
};

/// Runs `budget` iterations, or to the end of the row that they end in, unless the run stops sooner.
CallResult call(const Kernel& kernel, const Context& context, const Outline& outline, const Plan& plan,
                std::uint64_t budget, Workspace& workspace);

}  // namespace vcop::emu::jit
