// Changes that might make a program faster. None is trusted until it has been tried.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profile/advice/advice.hpp"

namespace vcop::profile {

/// What a trial must check, beyond the results on one input.
enum class ExtraCheck : std::uint8_t {
  None,
  SameDataflow,  ///< every command still computes the same function of its registers
  NoStaleRead,   ///< no load has come so close to a store that silicon would read the old value
};

struct Candidate {
  Change change;
  /// Candidates with one subject are alternatives: only the best is given, or the first of equals.
  std::string subject;
  std::int64_t potential_gain = 0;  ///< roughly the most cycles that it could save
  ExtraCheck check = ExtraCheck::None;
};

using Candidates = std::vector<Candidate>;
using Statistics = std::vector<emu::CommandStats>;

/// Returns nothing if both changes edit one line, or give one argument two values.
std::optional<Change> combine(Change first, const Change& second);

/// The action of a Padding.
std::string describe_padding(const isa::Buffer& buffer, std::int64_t columns, std::int64_t new_columns);

/// Each way to take one of a command's buffers off a port.
std::vector<Change> moves_off(const isa::Program& program, const isa::Command& command, int port);

/// Another port for each buffer on a port that holds a command up.
void suggest_placements(const isa::Program& program, const Statistics& statistics, Candidates& candidates);
/// An order of operations that fills delay slots and pairs.
void suggest_orders(const isa::Program& program, const Statistics& statistics, Candidates& candidates);
/// The same for Kernel-C that was compiled in the order of its source.
void suggest_scheduling(const Statistics& statistics, Candidates& candidates);
/// Rows of an odd number of words where a scatter's lanes share banks, PDDA for SDDA, and both together.
void suggest_scatters(const isa::Program& program, const Statistics& statistics, Candidates& candidates);
/// One long command for many short ones, and larger tiles.
void suggest_longer_loops(const isa::Program& program, const Statistics& statistics, Candidates& candidates);
/// With a model of DRAM, another place or another pitch for each large frame.
void suggest_frame_layouts(const emu::Sequencer& run, Candidates& candidates);

}  // namespace vcop::profile
