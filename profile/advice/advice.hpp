#pragma once

// Advice that is measured: each piece is an edit of the source that has been assembled, run and timed.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/load.hpp"
#include "profile/profile.hpp"

namespace vcop::profile {

/// New text for a line of the source. An empty line stands for one that is deleted.
struct LineEdit {
  std::int32_t file = 0;  ///< in isa::Source::files
  std::int32_t line = 0;
  std::string text;
};

/// Rows of a buffer that grow longer. Results are compared without what they gain.
struct Padding {
  std::string buffer;
  std::int64_t columns = 0;
  std::int64_t padded = 0;
};

struct Change {
  std::vector<std::string> actions;  ///< such as "move dst to IBUFH"
  std::vector<LineEdit> edits{};
  std::map<std::string, std::int64_t> arguments{};  ///< as -D sets them
  std::optional<Padding> padding{};
};

struct Advice {
  Change change;
  std::int64_t cycles = 0;  ///< of the whole run, once changed
};

struct AdviceReport {
  /// The greatest gain first. Each gave the same results, and no new warning.
  std::vector<Advice> advice;
  std::int64_t tried = 0;
  std::int64_t untried = 0;  ///< because the run is too long to repeat for every candidate
};

/// `run` has ended without a fault, and `start` is a copy of it from before its first step.
AdviceReport advise(const emu::Sequencer& start, const emu::Sequencer& run, const driver::Request& request);

/// The text of one of the source's files, with the edits that belong to it.
std::string edited_text(const base::Source& source, std::int32_t file, const std::vector<LineEdit>& edits);

}  // namespace vcop::profile
