// The graphs of a whole command, as lowering hands them to the back end.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "emu/jit/call_frame.hpp"
#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

/// How a memory op finds its address.
struct Addressing {
  std::optional<isa::AReg> agen;  ///< none if it has a pointer of its own
  std::int32_t ring_mask = 0;     ///< 0 outside a ring
};

/// How far each generator moves when one loop's counter goes up by one.
using LoopStrides = std::array<std::int32_t, isa::agen_count>;

/// A second form of the body, which runs consecutive passes of a row at once in narrow lanes. It makes no
/// guarded store and saves no result, so the ordinary body runs the last pass of a row wherever those are
/// wanted.
struct PackedLoop {
  Graph entry{};  ///< packs the variables
  Graph body{};
  Graph exit{};                     ///< unpacks them
  int passes = 0;                   ///< in each turn
  std::optional<int> max_turns{};   ///< between an entry and an exit, before a sum could overflow its lanes
  bool skips_guarded_code = false;  ///< whether the ordinary body has any
  LoopStrides strides{};
};

/// A second form of the row, which runs a group of consecutive rows at once in narrow lanes. After the last
/// group, the ordinary body runs the last pass again. That stores what is there already, but it also saves
/// the results, and makes the stores that wait for the end of an outer loop.
struct PackedRows {
  Graph entry{};     ///< packs the variables
  Graph head{};      ///< the head of `loop`, for each group
  Graph handover{};  ///< starts the other variables as the row before leaves them; it runs at the last pass
  Graph body{};
  Graph keep{};          ///< sets the variables aside before the last pass
  Graph exit{};          ///< unpacks those of the last row
  int passes = 0;        ///< the rows in a group
  int loop = 0;          ///< that steps from one row to the next
  int shortest_row = 0;  ///< in passes
  LoopStrides along{};   ///< a row
  LoopStrides across{};  ///< the rows
};

struct NamedGraph {
  std::string_view name;
  const Graph* graph;
};

/// A command, lowered. One pass through the body is one iteration, or a whole turn of the unrolled loops.
struct Routine {
  /// The inits and loads that follow a step of only some loops. Index 0 is for CallFrame::first_level.
  std::array<Graph, isa::loop_count + 1> heads;
  /// The body ends with its Assign nodes, and then its Save nodes.
  Graph body;
  std::optional<PackedLoop> packed_loop;
  std::optional<PackedRows> packed_rows;  ///< never with a packed loop
  LoopSet loops = 0;                      ///< those that remain loops; never empty
  bool at_first_iteration = true;         ///< it starts only at the first iteration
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
  /// The loop that remains just outside that one.
  std::optional<int> loop_of_rows() const;
  /// Whether a memory op has a generator that no loop moves.
  bool stands_still(int memory_op) const {
    const std::optional<isa::AReg> agen = memory_ops[memory_op].agen;
    return agen && moves[agen->number] == 0;
  }
  std::vector<NamedGraph> graphs() const;
};

}  // namespace vcop::emu::jit
