// Trying a change: the program is built again, run on the same inputs, and compared with the original.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "profile/advice/candidates.hpp"

namespace vcop::profile {

struct Trial {
  const emu::Sequencer& start;  ///< the original before its first step, with its inputs
  const emu::Sequencer& original;
  driver::Request request;

  /// Runs a program that has been built with the change, on the same inputs. Returns null if one no longer
  /// fits.
  std::unique_ptr<emu::Sequencer> run(const std::shared_ptr<const isa::Program>& program,
                                      const Change& change, bool check) const;
  /// Returns the cycles of the run with the change; or nothing if it does not assemble, faults, raises a
  /// warning that the original does not, or changes a result.
  std::optional<emu::Totals> totals_with(const Change& change, const std::set<ExtraCheck>& checks) const;
};

}  // namespace vcop::profile
