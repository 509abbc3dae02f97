// The chain of macro calls, includes and CALLs that led to the present line.
#pragma once

#include <string>
#include <vector>

#include "debugger/core/state.hpp"

namespace vcop::debugger {

struct SourceFrame {
  base::Span span;
  std::string text;    ///< the statement or the call, after the substitutions of macros
  std::string inside;  ///< the macro or the kernel that the line is in; empty if it is in neither
};

/// The present line first, and then each call. Empty at the end of the program.
std::vector<SourceFrame> source_frames(const State& state);

}  // namespace vcop::debugger
