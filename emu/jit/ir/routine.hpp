// The graphs of a whole command, as lowering hands them to the back end.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/jit/call_frame.hpp"
#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

/// How a memory op finds its address.
struct Addressing {
  std::optional<isa::AReg> agen;  ///< none if it has a pointer of its own
  std::int32_t ring_mask = 0;     ///< 0 outside a ring
};

/// How far each generator moves from one pass of a row to the next.
using RowStrides = std::array<std::int32_t, isa::agen_count>;

/// A second form of the body, which runs several passes at once in narrow lanes. It makes no guarded store
/// and saves no result, so the ordinary body runs the last pass of a row wherever those are wanted.
struct PackedLoop {
  Graph entry;  ///< packs the variables
  Graph body;
  Graph exit;                       ///< unpacks them
  int passes = 0;                   ///< in each turn
  std::optional<int> max_turns;     ///< between an entry and an exit, before a sum could overflow its lanes
  bool skips_guarded_code = false;  ///< whether the ordinary body has any
  RowStrides strides{};
};

/// A command, lowered. One pass through the body is one iteration, or a whole turn of the unrolled loops.
struct Routine {
  /// The inits and loads that follow a step of only some loops. Index 0 is for CallFrame::first_level.
  std::array<Graph, isa::loop_count + 1> heads;
  /// The body ends with its Assign nodes, and then its Save nodes.
  Graph body;
  std::optional<PackedLoop> packed;
  LoopSet loops = 0;               ///< those that remain loops; never empty
  bool at_first_iteration = true;  ///< it starts only at the first iteration
  /// Whether the routine saves its results and counts its budget in every pass, and so can stop after any.
  /// Otherwise it does so at the end of each row.
  bool can_exit_mid_row = false;
  bool exits = false;
  int tapped_masks = 0;
  int tapped_lanes = 0;
  std::vector<Addressing> memory_ops;
  std::array<LoopSet, isa::agen_count> moves{};  ///< the loops whose steps move each generator

  Graph& head(int level) { return heads[level - CallFrame::first_level]; }
  const Graph& head(int level) const { return heads[level - CallFrame::first_level]; }
  bool has_loop(int loop) const { return (loops >> loop & 1) != 0; }
  /// The innermost loop that remains.
  int row() const { return static_cast<int>(std::bit_width(loops)) - 1; }
};

}  // namespace vcop::emu::jit
