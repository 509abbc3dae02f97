// Trying a change: the program is built again, run on the same inputs, and compared with the original.
#pragma once

#include <optional>
#include <set>

#include "profile/advice/candidates.hpp"

namespace vcop::profile {

struct Trial {
  const emu::Sequencer& start;  ///< the original before its first step, with its inputs
  const emu::Sequencer& original;
  driver::Request request;

  /// Returns the cycles of the run with the change; or nothing if it does not assemble, faults, raises a
  /// warning that the original does not, or changes a result.
  std::optional<emu::Totals> totals_with(const Change& change, const std::set<ExtraCheck>& checks) const;
};

}  // namespace vcop::profile
