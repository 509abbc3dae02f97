// The text of `why`: a value's provenance as a numbered tree.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "debugger/commands/styled_line.hpp"
#include "debugger/core/provenance.hpp"

namespace vcop::debugger {

struct ValueTree {
  StyledLines lines;
  std::vector<NodeId> numbered;  ///< the node behind each number, in order
  bool is_whole = true;          ///< whether no value's sources are left out
};

/// With `folds`, the middle of each long accumulation becomes one line, and the tree goes as deep as a few
/// screens hold. Numbers start at `first_number`.
ValueTree draw_value_tree(const isa::Program& program, const Provenance& nodes, bool folds,
                          std::size_t first_number);

/// "dst[3, 5]", "sum[0]" or "src + 7"
std::string value_name(const isa::Program& program, const ValueNode& node);

}  // namespace vcop::debugger
