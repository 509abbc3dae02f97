// Graph colouring with the 16 vector registers as colours.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "isa/registers.hpp"

namespace vcop::kernelc {

struct ColouringProblem {
  using Node = std::uint32_t;

  std::vector<isa::VRegSet> allowed;                ///< for each node
  std::vector<std::optional<isa::VReg>> preferred;  ///< for each node, the register to try first
  std::vector<std::pair<Node, Node>> edges;         ///< nodes whose registers differ
  std::vector<std::pair<Node, Node>> pairs;         ///< nodes with an even register and the next
  /// Sets of nodes that the edges all keep apart. They add no rule, but shorten the search.
  std::vector<std::vector<Node>> cliques;
};

/// A register for each node. None if there is no colouring, or if the search meets `most_dead_ends` first.
std::optional<std::vector<isa::VReg>> colour(const ColouringProblem& problem, int most_dead_ends);

}  // namespace vcop::kernelc
