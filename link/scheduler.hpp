// Orders the operations of one command, so that they fill both units and the delay slots.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "isa/instruction.hpp"

namespace vcop::link {

/// Bit n stands for operation n of those being scheduled.
using OperationSet = std::uint64_t;

struct IssueOrder {
  std::vector<std::size_t> order;  ///< indices of the operations, as they are to issue
  std::vector<bool> paired;        ///< for each place in `order`, whether it issues with the one before
  int cycles = 0;                  ///< of an iteration in the steady state
};

/// Whether there are registers enough for what is live once a set of operations has issued.
using PressureTest = std::function<bool(OperationSet issued)>;

/// The quickest order that a bounded search finds; for up to 10 operations, the quickest that there is. It is
/// the order given, with the assembler's pairing, unless another takes fewer cycles, or fits where
/// that one does not.
///
/// There are at most isa::max_operations. Registers may have numbers above 15, which a compiler uses for
/// values that it has yet to place. `replaced` is as for isa::plan_issue(). If there are `stretches`, one for
/// each operation, two operations change places only where theirs are equal.
IssueOrder schedule(std::span<const isa::Operation> operations, isa::VRegSet replaced,
                    std::span<const int> stretches = {}, const PressureTest& fits = {});

}  // namespace vcop::link
