#include "emu/jit/pack/graph_packer.hpp"

#include "emu/jit/pack/packed_work.hpp"

namespace vcop::emu::jit {

void PackedLanes::assign(Graph& graph, std::int64_t variable, NodeId value) {
  if (value == no_node) failed = true;
  add(graph, Op::Assign, variable, value);
}

int PackedLanes::spare_variable() {
  if (variables_ == CallFrame::variable_count) failed = true;
  return variables_++;
}

void PackedLanes::spread_into(std::int64_t variable, Node source) {
  source.guard = 0;
  assign(entry_, variable, add(entry_, Op::Spread, 0, entry_.add(source)));
}

void PackedLanes::pack_in_place(const Node& assign) {
  if (!lanes.holds(assign.range)) failed = true;
  spread_into(assign.number, ordinary_node(Op::Variable, assign.range, assign.number));
}

NodeId PackedLanes::invariant(Graph& graph, const Node& node) {
  const auto [place, is_new] = invariants_.try_emplace({node.op, node.number});
  if (is_new) {
    place->second = spare_variable();
    spread_into(place->second, node);
  }
  return add(graph, Op::Variable, place->second);
}

GraphPacker::GraphPacker(PackedLanes& shared, const Graph& ordinary, Graph& packed, Leaf leaf, int earlier,
                         const LoopStrides& steps)
    : shared_(shared),
      ordinary_(ordinary),
      packed_(packed),
      leaf_(std::move(leaf)),
      earlier_(earlier),
      steps_(steps),
      narrowing_(ordinary, packed, shared.lanes),
      progress_(ordinary.nodes.size()) {}

void GraphPacker::pack(NodeId id) {
  // A leaf may ask for other nodes. Meeting one again on the way shows a cycle.
  if (progress_[id] == Progress::Begun) shared_.failed = true;
  if (shared_.failed || progress_[id] == Progress::Done) return;
  progress_[id] = Progress::Begun;
  const Node& node = ordinary_[id];
  for (const NodeId input : node.inputs) {
    if (input != no_node) pack(input);
  }
  if (shared_.failed) return;
  const NodeId first = packed_.size();
  pack_alone(id);
  if (node.op != Op::Store && !narrowing_.has_any_form(id)) shared_.failed = true;
  for (NodeId made = first; !is_free(node.op) && made < packed_.size(); ++made)
    packed_.nodes[made].guard = node.guard;
  progress_[id] = Progress::Done;
}

NodeId GraphPacker::low(NodeId id) {
  pack(id);
  return narrowing_.low(id);
}

void GraphPacker::pack_alone(NodeId id) {
  const Node& node = ordinary_[id];
  switch (node.op) {
    case Op::Variable:
    case Op::Counter: return narrowing_.define(id, leaf_(node));
    case Op::Field: return narrowing_.define(id, shared_.invariant(packed_, node));
    case Op::Load:
    case Op::Replicate: return narrowing_.define(id, load(node));
    case Op::Gather: return narrowing_.define(id, look_up(node));
    case Op::Store: return store(node);
    default: return narrowing_.narrow(id);
  }
}

NodeId GraphPacker::add_access(const Node& node, NodeId a, NodeId b) {
  Node access = shared_.lanes.node(node.op, node.number, {a, b, no_node});
  access.target = node.target;
  access.target.travel -= earlier_ * stride_of(shared_.routine, steps_, node.target);
  access.stride = stride_of(shared_.routine, shared_.strides, node.target);
  return packed_.add(access);
}

NodeId GraphPacker::load(const Node& node) {
  const bool fits = node.op == Op::Replicate || 8 * base::size_of(node.target.type) <= shared_.lanes.bits();
  return fits && is_strided(shared_.routine, node.target) ? add_access(node) : no_node;
}

NodeId GraphPacker::look_up(const Node& node) {
  const NodeId entry = narrowing_.low(node.inputs[2]);
  if (entry == no_node) return no_node;
  return shared_.add(packed_, Op::Lookup, ordinary_[node.inputs[2]].range.hi + 1, entry);
}

void GraphPacker::store(const Node& node) {
  const NodeId value = node.inputs[0];
  const NodeId mask = node.inputs[1];
  const int size = base::size_of(node.target.type);
  const int bits = shared_.lanes.bits();
  const bool is_contiguous =
      stride_of(shared_.routine, shared_.strides, node.target) == isa::lane_count * size;
  const bool mask_suits = mask == no_node || (is_contiguous && ordinary_[mask].range.fits(bits) &&
                                              narrowing_.low(mask) != no_node);
  if (node.target.lanes != isa::lane_count || 8 * size > bits || !mask_suits) return store_each_pass(node);
  // A store to smaller elements clamps the lanes again, and reads them as signed.
  const bool is_signed = base::is_signed(node.target.type) || 8 * size < bits;
  const NodeId clamped = narrowing_.clamped(value, is_signed ? Sign::Signed : Sign::Unsigned);
  if (clamped == no_node) shared_.failed = true;
  add_access(node, clamped, mask == no_node ? no_node : narrowing_.low(mask));
}

void GraphPacker::store_each_pass(const Node& node) {
  for (int pass = 0; pass < shared_.lanes.passes; ++pass) {
    Node copy = node;
    copy.target.travel += pass * stride_of(shared_.routine, shared_.strides, node.target);
    for (NodeId& input : copy.inputs) {
      if (input == no_node) continue;
      if (narrowing_.exact(input) == no_node) shared_.failed = true;
      input = packed_.add(ordinary_node(Op::Extract, ordinary_[input].range, pass, narrowing_.exact(input)));
    }
    packed_.add(copy);
  }
}

}  // namespace vcop::emu::jit
