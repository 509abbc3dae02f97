#include "emu/jit/x86/instruction_selection.hpp"

#include <bit>
#include <utility>

#include "emu/jit/ir/epilogue.hpp"
#include "emu/jit/x86/nodes.hpp"
#include "emu/jit/x86/tap_pairs.hpp"

namespace vcop::emu::jit::x86 {
namespace {

/// VPMADDWD is quicker than VPMULLD. It multiplies halfwords, so where one factor's high half is 0, the other
/// factor need not even be extended.
bool select_multiply(const Graph& graph, Node& node) {
  NodeId a = node.inputs[0];
  NodeId b = node.inputs[1];
  if (!graph[b].range.is_natural()) std::swap(a, b);
  if (!graph[b].range.is_natural() || !hull(graph[a].range, graph[b].range).fits(16)) return false;
  if (graph[a].op == Op::SignExtend && graph[a].number == 16) a = graph[a].inputs[0];
  node.op = Op::MulHalves;
  node.inputs = {a, b, no_node};
  return true;
}

/// One VPSHUFB can both widen and arrange small elements, and is quicker than VPERMD. Nothing before
/// `unchanged_from` may be read again.
bool select_pick(const Graph& graph, Node& node, NodeId unchanged_from) {
  const auto [a, b, c] = node.inputs;
  const Node& first = graph[a];
  const Node& second = graph[b];
  if (a < unchanged_from || b < unchanged_from || first.op != Op::Load || second.op != Op::Load) return false;
  const int size = base::size_of(first.target.type);
  const bool are_adjacent =
      first.target == second.target && second.number == first.number + isa::lane_count * size;
  if ((a != b && !are_adjacent) || !can_pick(node.pattern(), size)) return false;
  node.op = Op::Pick;
  node.inputs = {no_node, no_node, no_node};
  node.target = first.target;
  node.target.travel += static_cast<std::int32_t>(first.number);
  return true;
}

/// Most histograms have a line for each value of a byte, and are far quicker if those bytes go straight from
/// memory to general registers.
bool select_tally(const Graph& graph, Node& node) {
  const Node& offsets = graph[node.inputs[0]];
  if (!node.target.unaliased || offsets.op != Op::Add) return false;
  const Node& lines = graph[offsets.inputs[0]];
  const Node& columns = graph[offsets.inputs[1]];
  if (lines.op != Op::ShiftLeft || columns.op != Op::Literal) return false;
  const Node& load = graph[lines.inputs[0]];
  isa::Lanes consecutive{};
  for (int k = 0; k < isa::lane_count; ++k)
    consecutive[k] = std::int64_t{k} * base::size_of(node.target.type);
  if (load.op != Op::Load || load.target.type != base::ElementType::U8 ||
      graph[lines.inputs[1]].range != Range::only(std::countr_zero(unsigned{isa::line_bytes})) ||
      graph.literals[columns.number] != consecutive) {
    return false;
  }
  node.op = Op::Tally;
  node.inputs[0] = lines.inputs[0];
  return true;
}

/// VBITPK and a store of one lane are how a binary image is written. The bits need never be a vector.
bool select_store_bits(const Graph& graph, Node& node) {
  const Node& value = graph[node.inputs[0]];
  if (value.op != Op::Bits || node.target.lanes != 1 || node.inputs[1] != no_node ||
      !Range::of(node.target.type).contains(value.range)) {
    return false;
  }
  node.op = Op::StoreBits;
  node.inputs[0] = value.inputs[0];
  return true;
}

}  // namespace

void select_instructions(Routine& routine) {
  Graph& body = routine.body;
  pair_taps(routine);
  const NodeId epilogue = routine.can_exit_mid_row ? body.size() : start_of_epilogue(body);
  bool changed = false;
  NodeId after_writes = 0;
  for (NodeId id = 0; id < body.size(); ++id) {
    Node& node = body.nodes[id];
    if (!node.live) continue;
    if (category_of(node.op) == Category::Write) after_writes = id + 1;
    if (node.op == Op::Mul && select_multiply(body, node)) changed = true;
    if (node.op == Op::Store && select_store_bits(body, node)) changed = true;
    if (node.op == Op::Increment && select_tally(body, node)) changed = true;
    if (node.op == Op::Permute && id < epilogue && select_pick(body, node, after_writes)) changed = true;
  }
  if (!changed) return;
  choose_widths(body);
  if (!routine.can_exit_mid_row) gather_epilogue(body);
}

}  // namespace vcop::emu::jit::x86
