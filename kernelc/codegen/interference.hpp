// Which values of a command cannot share a register.
#pragma once

#include <utility>
#include <vector>

#include "kernelc/codegen/values.hpp"

namespace vcop::kernelc {

/// Values that are all live at one point and all differ, so that each needs a register of its own.
struct Clique {
  std::vector<ValueId> values;
  const ir::Statement* statement = nullptr;  ///< after which they are live; null at the top of an iteration
};

struct Interference {
  std::vector<std::pair<ValueId, ValueId>> edges;
  std::vector<Clique> cliques;  ///< at the top, at the stores, and wherever many values are live
  /// The stored values that no operation of the command computes.
  std::vector<ValueId> stored_as_found;
};

/// Two values interfere if one is set while the other is live, unless they are copies of the same thing.
Interference find_interference(const ValueGraph& graph, const Block& block);

}  // namespace vcop::kernelc
