#pragma once

// A body's epilogue is the Save nodes at its end, and the arithmetic just before them. Only the last pass of
// a row needs it.

#include <optional>

#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

/// Moves into the epilogue the arithmetic that nothing else uses, such as the losers of a sorting network. It
/// comes after choose_widths().
void gather_epilogue(Graph& graph);

NodeId start_of_epilogue(const Graph& graph);

/// The body for every pass of a row but the last, which has no guarded code and saves nothing. Returns
/// nothing if the body has no guarded code.
std::optional<Graph> without_row_end(const Graph& body);

}  // namespace vcop::emu::jit
