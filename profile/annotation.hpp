// A command's source, line by line, with when each instruction issues and what it waits for.
#pragma once

#include <optional>
#include <vector>

#include "profile/profile.hpp"

namespace vcop::profile {

struct AnnotatedLine {
  base::Span span;
  int depth = 0;                              ///< the macro calls and includes that it lies under
  const isa::Statement* statement = nullptr;  ///< null for a call, or another line with no instruction
  std::optional<int> cycle{};                 ///< in which an operation issues, from the start of its beat
  int unit = 0;                               ///< of an operation: 0 or 1
  std::optional<isa::Port> port{};            ///< of a load or a store
  /// In cycles for each iteration. An operation's are its delay slots. A port's are shared among the
  /// instructions that use it, by the accesses that each makes.
  double stalls = 0;
};

/// The lines are in the order of the source, which for Kernel-C is not that of issue. A line that makes
/// several instructions appears once for each.
std::vector<AnnotatedLine> annotate(const CommandProfile& command);

}  // namespace vcop::profile
