// Sorts the variables that a body assigns by how one pass hands them to the next.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

/// The Assign of each register in a graph, or no_node.
using Assigns = std::array<NodeId, isa::vector_count>;
Assigns assigns_in(const Graph& graph);

struct CarriedValue {
  enum class Kind : std::uint8_t {
    Recurrence,  ///< its next value does not depend on its present one, as with a filter's last row
    Sum,         ///< terms are added to it, and nothing else reads it
    Extreme,     ///< it takes the Min, Max, And or Or of terms, and nothing else reads it
  };

  Kind kind = Kind::Recurrence;
  Op combine = Op::Add;  ///< what joins two partial results of a Sum or an Extreme
  Range step;            ///< what one pass adds to a Sum
};

/// Looks only at the nodes that are `needed`. Returns nothing if the variable depends on itself in some other
/// way, so that its passes must run in turn.
std::optional<CarriedValue> classify_carried(const Graph& body, const std::vector<bool>& needed,
                                             NodeId assign);

}  // namespace vcop::emu::jit
