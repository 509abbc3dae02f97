#pragma once

#include <cstdint>
#include <optional>

#include "profile/advice/advice.hpp"

namespace vcop::profile {

/// Tries changes against a finished run. It assembles from the source that the program holds, so it opens no
/// file, and serves bytecode too.
struct Trial {
  const emu::Sequencer& start;  ///< it holds the inputs
  const emu::Sequencer& original;
  const driver::Request& request;

  /// The cycles of the whole run with the change. None if it does not assemble, faults, raises a warning that
  /// the original does not, or changes a result.
  std::optional<std::int64_t> cycles_with(const Change& change) const;
};

}  // namespace vcop::profile
