// Turns ordinary nodes into nodes that hold several passes, side by side in narrow lanes. What the passes
// hand to one another is left to the caller, and so this serves both along a row and across rows.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "emu/jit/ir/routine.hpp"
#include "emu/jit/pack/narrowing.hpp"

namespace vcop::emu::jit {

inline Node ordinary_node(Op op, Range range, std::int64_t number, NodeId a = no_node, NodeId b = no_node) {
  return {.op = op, .inputs = {a, b, no_node}, .number = number, .range = range};
}

/// What the graphs of one packed loop share.
class PackedLanes {
 public:
  /// `apart` is from each pass in a register to the next. `entry` is the graph that runs before the loop.
  PackedLanes(const Routine& ordinary, NarrowLanes narrow, const LoopStrides& apart, Graph& entry)
      : routine(ordinary), lanes(narrow), strides(apart), entry_(entry) {}

  const Routine& routine;
  const NarrowLanes lanes;
  const LoopStrides& strides;
  bool failed = false;

  /// Adds a packed node.
  NodeId add(Graph& graph, Op op, std::int64_t number, NodeId a = no_node, NodeId b = no_node) const {
    return graph.add(lanes.node(op, number, {a, b, no_node}));
  }
  /// Fails if the value is no_node.
  void assign(Graph& graph, std::int64_t variable, NodeId value);
  int spare_variable();
  /// On entry, packs a carried variable in its own place, which is often a host register. An Assign's range
  /// is that of its variable, and the lanes must hold it.
  void pack_in_place(const Node& assign);
  /// In `graph`, the value that an ordinary node with no inputs had on entry.
  NodeId invariant(Graph& graph, const Node& node);

 private:
  void spread_into(std::int64_t variable, Node source);

  Graph& entry_;
  int variables_ = isa::vector_count;
  std::map<std::pair<Op, std::int64_t>, int> invariants_;
};

class GraphPacker {
 public:
  /// Gives the low bits of a Variable or a Counter, or no_node.
  using Leaf = std::function<NodeId(const Node&)>;

  /// Reads the nodes of `ordinary`, and adds to `packed`. Accesses are moved by `earlier` times `steps`.
  GraphPacker(PackedLanes& shared, const Graph& ordinary, Graph& packed, Leaf leaf, int earlier = 0,
              const LoopStrides& steps = {});

  /// Packs a value or a Store, after all that it needs, unless that is done already.
  void pack(NodeId id);
  /// The same, and gives the value's low bits or no_node.
  NodeId low(NodeId id);

 private:
  enum class Progress : std::uint8_t { Waiting, Begun, Done };

  void pack_alone(NodeId id);
  NodeId add_access(const Node& node, NodeId a = no_node, NodeId b = no_node);
  NodeId load(const Node& node);
  NodeId look_up(const Node& node);
  void store(const Node& node);
  void store_each_pass(const Node& node);

  PackedLanes& shared_;
  const Graph& ordinary_;
  Graph& packed_;
  Leaf leaf_;
  int earlier_;
  LoopStrides steps_;
  Narrowing narrowing_;
  std::vector<Progress> progress_;
};

}  // namespace vcop::emu::jit
