// Advice that is measured: each piece is an edit of the source that has been assembled, run and timed.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "driver/load.hpp"
#include "profile/profile.hpp"

namespace vcop::profile {

/// New text for a line of the source: one line or several, or nothing if the line is deleted.
struct LineEdit {
  std::int32_t file = 0;  ///< in base::Source::files
  std::int32_t line = 0;
  std::string text;

  bool operator==(const LineEdit&) const = default;
};

/// A new length for the rows of a buffer. Results are compared without the columns that come or go.
struct Padding {
  std::string buffer;
  std::int64_t columns = 0;
  std::int64_t new_columns = 0;
};

struct Change {
  std::vector<std::string> actions;  ///< such as "move dst to IBUFH"
  std::vector<LineEdit> edits{};
  std::map<std::string, std::int64_t> arguments{};  ///< new values for `.arg`
  std::map<std::string, isa::Port> places{};        ///< for the pointers of a kernel that is run directly
  std::vector<Padding> paddings{};
  bool schedules = false;  ///< whether it turns on the Kernel-C compiler's scheduler
  /// Whether it changes pitches or the size of tiles, and so may redefine constant tables and tile buffers.
  bool resizes = false;
};

struct Advice {
  Change change;
  emu::Totals totals;  ///< of the run, once changed
};

struct AdviceReport {
  /// The greatest gain first. Each gave the same results, and no new warning.
  std::vector<Advice> advice{};
  std::shared_ptr<const isa::Program> program{};  ///< whose source the advice edits
  std::int64_t tried = 0;
  std::int64_t untried = 0;  ///< because the run is too long to repeat for every candidate
  /// False for bytecode that its own source does not give back, as when a macro was defined from outside.
  bool can_rebuild = true;
};

/// `run` has ended without a fault, and `start` is a copy of it from before its first step.
AdviceReport advise(const emu::Sequencer& start, const emu::Sequencer& run, const driver::Request& request);

}  // namespace vcop::profile
