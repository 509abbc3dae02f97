// Vectorization of the innermost loop. What needs more than narrowing is a variable that passes hand on:
//
// - A recurrence is the value assigned to it, one pass late. That value is made first, for all the passes,
//   and then spliced to the last one of the turn before.
// - A reduction keeps a partial result for each of the passes, and these are combined on exit. A sum's parts
//   start from 0, and the loop exits before they can overflow, so its total may be as wide as it likes.

#include "emu/jit/pack/along_row.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "emu/jit/pack/carried_values.hpp"
#include "emu/jit/pack/graph_packer.hpp"

namespace vcop::emu::jit {
namespace {

/// A sum that must be unpacked more often than this is left to wider lanes.
constexpr std::int64_t min_turns = 4;
/// No row is longer.
constexpr std::int64_t longest_row = 1 << 16;

class AlongRow {
 public:
  AlongRow(const Routine& routine, const PackedWork& work, NarrowLanes lanes, const LoopStrides& strides)
      : body_(routine.body),
        work_(work),
        loop_{.passes = lanes.passes, .skips_guarded_code = work.has_guarded_code, .strides = strides},
        shared_(routine, lanes, strides, loop_.entry),
        packer_(shared_, body_, loop_.body, [this](const Node& node) { return leaf(node); }) {}

  std::optional<PackedLoop> run() {
    for (NodeId id = 0; id < body_.size() && !shared_.failed; ++id) {
      if (work_.needed[id]) body_[id].op == Op::Assign ? assign(body_[id]) : packer_.pack(id);
    }
    if (shared_.failed) return std::nullopt;
    for (Graph* graph : {&loop_.entry, &loop_.body, &loop_.exit}) choose_widths(*graph);
    return std::move(loop_);
  }

 private:
  const std::optional<CarriedValue>& classify(std::int64_t variable) {
    std::optional<CarriedValue>& carried = carried_[variable];
    if (!carried) carried = classify_carried(body_, work_.needed, assigns_[variable]);
    if (!carried) shared_.failed = true;
    return carried;
  }

  NodeId leaf(const Node& node) {
    if (node.op == Op::Counter && node.number == shared_.routine.row()) return no_node;
    if (node.op == Op::Counter || assigns_[node.number] == no_node)
      return shared_.invariant(loop_.body, node);
    const std::optional<CarriedValue>& carried = classify(node.number);
    if (!carried) return no_node;
    const NodeId kept = shared_.add(loop_.body, Op::Variable, node.number);
    if (carried->kind != CarriedValue::Kind::Recurrence) return kept;
    const NodeId next = packer_.low(body_[assigns_[node.number]].inputs[0]);
    return next == no_node ? no_node : shared_.add(loop_.body, Op::Splice, 0, kept, next);
  }

  void assign(const Node& node) {
    if (!classify(node.number)) return;
    const CarriedValue& carried = *carried_[node.number];
    shared_.assign(loop_.body, node.number, packer_.low(node.inputs[0]));
    if (carried.kind == CarriedValue::Kind::Sum) return carry_sum(node, carried.step);

    shared_.pack_in_place(node);
    const NodeId parts = shared_.add(loop_.exit, Op::Variable, node.number);
    const auto part = [&](int pass) {
      return loop_.exit.add(ordinary_node(Op::Extract, node.range, pass, parts));
    };
    NodeId whole = part(loop_.passes - 1);
    for (int pass = 0; carried.kind == CarriedValue::Kind::Extreme && pass < loop_.passes - 1; ++pass) {
      whole = loop_.exit.add(ordinary_node(carried.combine, Range::of_bits(32), 0, whole, part(pass)));
    }
    loop_.exit.add(ordinary_node(Op::Assign, node.range, node.number, whole));
  }

  void carry_sum(const Node& node, Range step) {
    const Range room = shared_.lanes.capacity(step.is_natural() ? Sign::Unsigned : Sign::Signed);
    std::int64_t turns = longest_row;
    if (step.hi > 0) turns = std::min(turns, room.hi / step.hi);
    if (step.lo < 0) turns = std::min(turns, room.lo / step.lo);
    if (turns < min_turns) shared_.failed = true;
    loop_.max_turns = static_cast<int>(std::min<std::int64_t>(turns, loop_.max_turns.value_or(longest_row)));

    const int set_aside = shared_.spare_variable();
    const NodeId before = loop_.entry.add(ordinary_node(Op::Variable, node.range, node.number));
    loop_.entry.add(ordinary_node(Op::Assign, node.range, set_aside, before));
    shared_.assign(loop_.entry, node.number, shared_.add(loop_.entry, Op::Constant, 0));

    Graph& exit = loop_.exit;
    const NodeId parts = shared_.add(exit, Op::Variable, node.number);
    NodeId total = exit.add(ordinary_node(Op::Variable, node.range, set_aside));
    for (int pass = 0; pass < loop_.passes; ++pass) {
      const NodeId part = exit.add(ordinary_node(Op::Extract, room, pass, parts));
      total = exit.add(ordinary_node(Op::Add, exit[total].range + room, 0, total, part));
    }
    exit.add(ordinary_node(Op::Assign, node.range, node.number, total));
  }

  const Graph& body_;
  const PackedWork& work_;
  PackedLoop loop_;
  PackedLanes shared_;
  GraphPacker packer_;
  Assigns assigns_ = assigns_in(body_);
  std::array<std::optional<CarriedValue>, isa::vector_count> carried_;
};

}  // namespace

std::optional<PackedLoop> pack_along_row(const Routine& routine, const PackedWork& work, NarrowLanes lanes,
                                         const LoopStrides& strides) {
  return AlongRow(routine, work, lanes, strides).run();
}

}  // namespace vcop::emu::jit
