#pragma once

// Changes that might make a program faster. None is trusted until it has been tried.

#include <cstdint>
#include <string>
#include <vector>

#include "profile/advice/advice.hpp"

namespace vcop::profile {

struct Candidate {
  Change change;
  std::string subject;  ///< of candidates on one subject only the best is given, or the first of equals
  std::int64_t potential_gain = 0;  ///< roughly the most cycles that it could save
};

using Candidates = std::vector<Candidate>;
using Statistics = std::vector<emu::CommandStats>;

/// None if both edit one line.
std::optional<Change> combine(Change first, const Change& second);

/// Each way to take one of a command's buffers off a port.
std::vector<Change> moves_off(const isa::Program& program, const isa::Command& command, int port);

/// Another port for each buffer on a port that holds a command up.
void suggest_placements(const isa::Program& program, const Statistics& statistics, Candidates& candidates);
/// An order of operations that fills delay slots and pairs.
void suggest_orders(const isa::Program& program, const Statistics& statistics, Candidates& candidates);
/// Rows a word longer where a scatter's lanes share banks, and PDDA for SDDA.
void suggest_scatters(const isa::Program& program, const Statistics& statistics, Candidates& candidates);
/// One long command for many short ones, and larger tiles.
void suggest_longer_loops(const isa::Program& program, const Statistics& statistics, Candidates& candidates);

}  // namespace vcop::profile
