// What one pass through a body adds to an accumulator.
#pragma once

#include <optional>

#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

/// If each lane of `result` is the same lane of `variable` plus something, the range of that something. It is
/// how an accumulator gets a range: from what one pass adds, and how many passes there are.
std::optional<Range> accumulator_step(const Graph& graph, NodeId variable, NodeId result);

}  // namespace vcop::emu::jit
