#pragma once

// From a line or a label to the things that a run can stand before.

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/core/state.hpp"

namespace vcop::debugger {

/// The address of a statement, a command, a transfer or another step of the program.
using ProgramPoint = const void*;

/// What a run stands before; null at the end.
ProgramPoint program_point_of(const State& state);

struct FileLine {
  int file = 0;
  int line = 0;
};

/// `where` is LINE, FILE:LINE or a label. Throws an Error.
FileLine find_line(const isa::Program& program, std::string_view where);

/// A line on which something happens.
struct BreakpointLocation {
  int file = 0;
  int line = 0;
  std::string label;                         ///< if it was asked for by one
  std::vector<ProgramPoint> program_points;  ///< several, in a macro or a `.rept`
  const isa::Command* command = nullptr;     ///< that holds the first of them, if one does

  bool contains(ProgramPoint point) const {
    return std::ranges::binary_search(program_points, point, std::less{});
  }
  bool has_statement_of(const isa::Command& other) const {
    return std::ranges::any_of(other.body,
                               [&](const isa::Statement& statement) { return contains(&statement); });
  }
};

/// A line on which nothing happens stands for the next on which something does, and a macro call for the
/// first thing in it. Throws an Error.
BreakpointLocation find_location(const isa::Program& program, std::string_view where);
BreakpointLocation find_location(const isa::Program& program, int file, int line);

/// The same location after the source has been edited: by its label, or else on the nearest line with the
/// same text, or else on the line of the same number.
BreakpointLocation follow_location(const BreakpointLocation& location, const isa::Program& from,
                                   const isa::Program& to);

/// The labels of commands, and the names of kernels, which serve as labels too.
std::vector<std::string> labels(const isa::Program& program);

/// A source file's name, with only as many of its folders as tell it from the program's other files.
std::string_view short_name(const isa::Program& program, int file);
/// "blur.vasm:12"
std::string line_name(const isa::Program& program, int file, int line);

}  // namespace vcop::debugger
