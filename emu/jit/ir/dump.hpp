// The IR as text, for people who work on the JIT.
#pragma once

#include <string>

#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit {

/// One line, such as "%7 = add.32 %3, %5 in 0..510". The suffix is the width of the lanes.
std::string dump(const Graph& graph, NodeId id);
/// A line for each live node.
std::string dump(const Graph& graph);
/// Each graph that has live nodes, under its name.
std::string dump(const Routine& routine);

}  // namespace vcop::emu::jit
