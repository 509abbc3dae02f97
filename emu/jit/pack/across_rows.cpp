// Vectorization of the loop outside the row. Each row has lanes of its own, so a variable may depend on
// itself in any way, as long as its value at the start of each row can be had without running the row before:
//
// - The loop's head may set it, as it does an accumulator.
// - Or else it is what the last few passes of the row before leave, as with a filter that walks down one
//   strip after another. The handover works that out from their loads, going back through the variables
//   that they read until none is left.

#include "emu/jit/pack/across_rows.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "emu/jit/pack/carried_values.hpp"
#include "emu/jit/pack/graph_packer.hpp"

namespace vcop::emu::jit {
namespace {

/// The most passes that the handover goes back. A variable that feeds itself would need them all.
constexpr int max_handover_passes = 8;

class AcrossRows {
 public:
  AcrossRows(const Routine& routine, const PackedWork& work, NarrowLanes lanes, const LoopStrides& along,
             const LoopStrides& across)
      : routine_(routine),
        work_(work),
        rows_{.passes = lanes.passes, .loop = *routine.loop_of_rows(), .along = along, .across = across},
        shared_(routine, lanes, across, rows_.entry),
        carried_(assigns_in(routine.body)),
        set_by_head_(assigns_in(routine.head(rows_.loop))),
        head_(shared_, routine.head(rows_.loop), rows_.head,
              [this](const Node& node) { return outer_counter(rows_.head, node); }) {}

  std::optional<PackedRows> run() {
    if (!starts_rows_alike()) return std::nullopt;
    pack_body();
    for (const NodeId assign : carried_) {
      if (assign != no_node && !shared_.failed) carry(routine_.body[assign]);
    }
    if (shared_.failed) return std::nullopt;
    rows_.shortest_row = std::max(2, static_cast<int>(handovers_.size()));
    for (Graph* graph : {&rows_.entry, &rows_.head, &rows_.handover, &rows_.body, &rows_.keep, &rows_.exit})
      choose_widths(*graph);
    return std::move(rows_);
  }

 private:
  /// The packed head stands for that of any outer loop too, so those must set all that it does.
  bool starts_rows_alike() const {
    for (int level = CallFrame::first_level; level < rows_.loop; ++level) {
      if (level == CallFrame::first_level ? !routine_.at_first_iteration : !routine_.has_loop(level))
        continue;
      const auto agree = [](NodeId ours, NodeId outer) { return ours == no_node || outer != no_node; };
      if (!std::ranges::equal(set_by_head_, assigns_in(routine_.head(level)), agree)) return false;
    }
    return true;
  }

  void carry(const Node& assign) {
    shared_.pack_in_place(assign);
    if (set_by_head_[assign.number] != no_node) {
      shared_.assign(rows_.head, assign.number, value_from_head(assign.number));
    } else {
      const NodeId left = handover(0).low(assign.inputs[0]);
      const NodeId before = shared_.add(rows_.handover, Op::Variable, assign.number);
      shared_.assign(rows_.handover, assign.number,
                     left == no_node ? no_node : shared_.add(rows_.handover, Op::Splice, 0, before, left));
    }
    const int kept = shared_.spare_variable();
    shared_.assign(rows_.keep, kept, shared_.add(rows_.keep, Op::Variable, assign.number));
    const NodeId last_row = rows_.exit.add(ordinary_node(Op::Extract, assign.range, rows_.passes - 1,
                                                         shared_.add(rows_.exit, Op::Variable, kept)));
    rows_.exit.add(ordinary_node(Op::Assign, assign.range, assign.number, last_row));
  }

  /// For the pass that lies `earlier` before a row's last.
  GraphPacker& handover(int earlier) {
    const auto leaf = [this, earlier](const Node& node) {
      if (node.op == Op::Counter) return outer_counter(rows_.handover, node);
      const NodeId assign = carried_[node.number];
      if (assign == no_node) return unchanged_variable(rows_.handover, node);
      return earlier + 1 == max_handover_passes ? no_node
                                                : handover(earlier + 1).low(routine_.body[assign].inputs[0]);
    };
    if (std::cmp_equal(earlier, handovers_.size()))
      handovers_.emplace_back(shared_, routine_.body, rows_.handover, leaf, earlier, rows_.along);
    return handovers_[earlier];
  }

  void pack_body() {
    const Graph& body = routine_.body;
    GraphPacker packer(shared_, body, rows_.body, [this](const Node& node) { return body_leaf(node); });
    // A free node may stand among guarded ones, but its packed forms are code, and would part them.
    for (NodeId id = 0; id < body.size(); ++id) {
      if (work_.needed[id] && is_free(body[id].op)) packer.pack(id);
    }
    for (NodeId id = 0; id < body.size() && !shared_.failed; ++id) {
      if (!work_.needed[id]) continue;
      const Node& node = body[id];
      node.op == Op::Assign ? shared_.assign(rows_.body, node.number, packer.low(node.inputs[0]))
                            : packer.pack(id);
    }
  }

  NodeId body_leaf(const Node& node) {
    Graph& body = rows_.body;
    if (node.op == Op::Counter) {
      return node.number == routine_.row() ? shared_.add(body, Op::Spread, 0, body.add(node))
                                           : outer_counter(body, node);
    }
    return carried_[node.number] != no_node ? shared_.add(body, Op::Variable, node.number)
                                            : unchanged_variable(body, node);
  }

  NodeId value_from_head(std::int64_t variable) {
    return head_.low(routine_.head(rows_.loop)[set_by_head_[variable]].inputs[0]);
  }

  NodeId outer_counter(Graph& graph, const Node& counter) {
    return counter.number < rows_.loop ? shared_.invariant(graph, counter) : no_node;
  }

  /// One that keeps its value throughout a row.
  NodeId unchanged_variable(Graph& graph, const Node& node) {
    if (set_by_head_[node.number] == no_node) return shared_.invariant(graph, node);
    std::optional<int>& packed = packed_by_head_[node.number];
    if (!packed) {
      packed = shared_.spare_variable();
      shared_.assign(rows_.head, *packed, value_from_head(node.number));
    }
    return shared_.add(graph, Op::Variable, *packed);
  }

  const Routine& routine_;
  const PackedWork& work_;
  PackedRows rows_;
  PackedLanes shared_;
  Assigns carried_;
  Assigns set_by_head_;
  GraphPacker head_;
  std::deque<GraphPacker> handovers_;
  std::array<std::optional<int>, isa::vector_count> packed_by_head_;  ///< the spare variable of each
};

}  // namespace

std::optional<PackedRows> pack_across_rows(const Routine& routine, const PackedWork& work, NarrowLanes lanes,
                                           const LoopStrides& along, const LoopStrides& across) {
  return AcrossRows(routine, work, lanes, along, across).run();
}

}  // namespace vcop::emu::jit
