// When operations issue: pairs and delay slots.
#pragma once

#include <cstddef>
#include <vector>

#include "isa/command.hpp"

namespace vcop::isa {

/// Neither writes what the other writes, and `second` does not read what `first` writes.
bool can_pair(const Operation& first, const Operation& second);

/// Joins each operation to the unpaired one before it, where that is legal and does not make that one later.
void pair_automatically(Command& command);

/// One operation or pair.
struct IssueSlot {
  std::size_t statement = 0;  ///< of its first operation, in the body
  bool pair = false;
  int stalls = 0;  ///< cycles that it waits for a delayed result
};

/// The operations of one iteration in the steady state.
struct IssuePlan {
  std::vector<IssueSlot> slots;

  int stalls() const;
  int cycles() const { return static_cast<int>(slots.size()) + stalls(); }
};

/// `replaced` are the registers that a load or an init sets in every iteration.
IssuePlan plan_issue(const Command& command, VRegSet replaced);

/// Those registers, for one run of a command.
VRegSet replaced_every_iteration(const Command& command, const Parameters& parameters);

}  // namespace vcop::isa
