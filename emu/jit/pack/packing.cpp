// Loop vectorization along a row. Each node of the body becomes one that holds several consecutive passes,
// side by side in narrow lanes. What needs more than narrowing is a variable that passes hand on:
//
// - A recurrence is the value assigned to it, one pass late. That value is made first, for all the passes,
// and
//   then spliced to the last one of the turn before.
// - A reduction keeps a partial result for each of the passes, and these are combined on exit. A sum's parts
//   start from 0, and the loop exits before they can overflow, so its total may be as wide as it likes.

#include "emu/jit/pack/packing.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "emu/jit/pack/carried_values.hpp"

namespace vcop::emu::jit {
namespace {

/// A sum that must be unpacked more often than this is left to wider lanes.
constexpr std::int64_t min_turns = 4;
/// No row is longer.
constexpr std::int64_t longest_row = 1 << 16;

/// What the packed loop has to do, whatever its lanes.
struct RowWork {
  std::vector<bool> needed;  ///< by node of the body
  std::array<std::optional<CarriedValue>, isa::vector_count> carried;
  bool has_guarded_code = false;
  std::optional<PackedLookup> lookup;
};

/// Returns nothing unless a Gather's indices are bytes, and its tables stay where they are.
std::optional<PackedLookup> as_lookup(const Routine& routine, const Node& gather) {
  const NodeId entry = gather.inputs[2];
  if (entry == no_node || !Range::of(base::ElementType::U8).contains(routine.body[entry].range) ||
      routine.moves[routine.memory_ops[gather.target.memory_op].agen->number] != 0) {
    return std::nullopt;
  }
  return PackedLookup{gather.target.memory_op, routine.body[entry].range};
}

std::optional<RowWork> find_row_work(const Routine& routine) {
  const Graph& body = routine.body;
  if (routine.can_exit_mid_row || std::ranges::any_of(routine.head(routine.row()).nodes, &Node::live)) {
    return std::nullopt;
  }
  RowWork work;
  work.needed.resize(body.nodes.size());
  for (NodeId id = body.size() - 1; id >= 0; --id) {
    const Node& node = body[id];
    if (is_effect(node.op) && (node.guard >> routine.row() & 1) != 0) {
      work.has_guarded_code = true;
    } else if (is_effect(node.op) && node.op != Op::Save) {
      if (node.guard != 0 || (node.op != Op::Store && node.op != Op::Assign)) return std::nullopt;
      work.needed[id] = true;
    }
    if (!work.needed[id]) continue;
    if (node.op == Op::Gather) {
      // Unrolled iterations make the same lookup several times.
      const std::optional<PackedLookup> lookup = as_lookup(routine, node);
      if (!lookup) return std::nullopt;
      work.lookup = {lookup->memory_op, hull(work.lookup.value_or(*lookup).entries, lookup->entries)};
    }
    if (accesses_memory(node.op)) {
      const Addressing& addressing = routine.memory_ops[node.target.memory_op];
      if (!addressing.agen || addressing.ring_mask != 0) return std::nullopt;
    }
    for (const NodeId input : node.inputs) {
      if (input != no_node) work.needed[input] = true;
    }
  }
  for (NodeId id = 0; id < body.size(); ++id) {
    if (body[id].op != Op::Assign) continue;
    std::optional<CarriedValue>& carried = work.carried[body[id].number];
    carried = classify_carried(body, work.needed, id);
    if (!carried) return std::nullopt;
  }
  return work;
}

std::int32_t row_stride(const Routine& routine, const RowStrides& strides, const Target& target) {
  return strides[routine.memory_ops[target.memory_op].agen->number];
}

Packing describe_accesses(const Routine& routine, const RowWork& work, const RowStrides& strides) {
  Packing packing;
  packing.strides = strides;
  packing.lookup = work.lookup;
  for (NodeId id = 0; id < routine.body.size(); ++id) {
    const Node& node = routine.body[id];
    if (!work.needed[id] || !accesses_memory(node.op) || node.op == Op::Gather) continue;
    const Target& target = node.target;
    const std::int64_t first = target.travel + node.number;
    const int bytes = base::size_of(target.type) * (node.op == Op::Replicate ? 1 : target.lanes);
    packing.accesses.push_back({target.memory_op,
                                node.op == Op::Store,
                                {first, first + bytes - 1},
                                row_stride(routine, strides, target)});
    (node.op == Op::Store ? packing.written : packing.read) |= 1U << target.memory_op;
  }
  return packing;
}

Node ordinary_node(Op op, Range range, std::int64_t number, NodeId a = no_node, NodeId b = no_node) {
  return {.op = op, .inputs = {a, b, no_node}, .number = number, .range = range};
}

class RowPacker {
 public:
  RowPacker(const Routine& routine, const RowWork& work, const RowStrides& strides, int passes,
            HostSupport supports)
      : routine_(routine),
        body_(routine.body),
        work_(work),
        narrowing_(body_, loop_.body, passes, supports),
        progress_(body_.nodes.size()) {
    loop_.passes = passes;
    loop_.skips_guarded_code = work.has_guarded_code;
    loop_.strides = strides;
  }

  std::optional<PackedLoop> run() {
    for (NodeId id = 0; id < body_.size() && !failed_; ++id) {
      if (work_.needed[id]) visit(id);
    }
    if (failed_) return std::nullopt;
    for (Graph* graph : {&loop_.entry, &loop_.body, &loop_.exit}) choose_widths(*graph);
    return std::move(loop_);
  }

 private:
  enum class Progress : std::uint8_t { Waiting, Begun, Done };

  /// Packs a node after all that it needs. Meeting it again on the way shows a cycle of recurrences.
  void visit(NodeId id) {
    if (progress_[id] == Progress::Begun) failed_ = true;
    if (failed_ || progress_[id] == Progress::Done) return;
    progress_[id] = Progress::Begun;
    const Node& node = body_[id];
    for (const NodeId input : node.inputs) {
      if (input != no_node) visit(input);
    }
    if (failed_) return;
    switch (node.op) {
      case Op::Variable: narrowing_.define(id, variable(node)); break;
      case Op::Field: narrowing_.define(id, invariant(node)); break;
      case Op::Counter:
        narrowing_.define(id, node.number == routine_.row() ? no_node : invariant(node));
        break;
      case Op::Load:
      case Op::Replicate: narrowing_.define(id, load(node)); break;
      case Op::Gather: narrowing_.define(id, look_up(node)); break;
      case Op::Store: store(node); break;
      case Op::Assign: assign(node); break;
      default: narrowing_.narrow(id);
    }
    progress_[id] = Progress::Done;
  }

  NodeId add_packed(Graph& graph, Op op, std::int64_t number, NodeId a = no_node, NodeId b = no_node) const {
    return graph.add(narrowing_.packed_node(op, number, {a, b, no_node}));
  }

  int spare_variable() {
    if (variables_ == CallFrame::variable_count) failed_ = true;
    return variables_++;
  }

  /// On entry, gives every pass of a packed variable the value of an ordinary node that has no inputs.
  void spread_into(std::int64_t variable, Node source) {
    source.guard = 0;
    const NodeId spread = add_packed(loop_.entry, Op::Spread, 0, loop_.entry.add(source));
    add_packed(loop_.entry, Op::Assign, variable, spread);
  }

  NodeId invariant(const Node& node) {
    const int number = spare_variable();
    spread_into(number, node);
    return add_packed(loop_.body, Op::Variable, number);
  }

  NodeId variable(const Node& node) {
    const std::optional<CarriedValue>& carried = work_.carried[node.number];
    if (!carried) return invariant(node);
    const NodeId kept = add_packed(loop_.body, Op::Variable, node.number);
    if (carried->kind != CarriedValue::Kind::Recurrence) return kept;
    const NodeId result = body_[carried->assign].inputs[0];
    visit(result);
    const NodeId next = narrowing_.low(result);
    return next == no_node ? no_node : add_packed(loop_.body, Op::Splice, 0, kept, next);
  }

  NodeId add_access(const Node& node, NodeId a = no_node, NodeId b = no_node) {
    Node access = narrowing_.packed_node(node.op, node.number, {a, b, no_node});
    access.target = node.target;
    access.stride = row_stride(routine_, loop_.strides, node.target);
    return loop_.body.add(access);
  }

  NodeId load(const Node& node) {
    const bool fits =
        node.op == Op::Replicate || 8 * base::size_of(node.target.type) <= narrowing_.lane_bits();
    return fits ? add_access(node) : no_node;
  }

  NodeId look_up(const Node& node) {
    const NodeId entry = narrowing_.low(node.inputs[2]);
    return entry == no_node ? no_node
                            : add_packed(loop_.body, Op::Lookup, body_[node.inputs[2]].range.hi + 1, entry);
  }

  void store(const Node& node) {
    const NodeId value = node.inputs[0];
    const NodeId mask = node.inputs[1];
    const int size = base::size_of(node.target.type);
    const bool is_contiguous = row_stride(routine_, loop_.strides, node.target) == isa::lane_count * size;
    const bool mask_suits =
        mask == no_node ||
        (is_contiguous && body_[mask].range.fits(narrowing_.lane_bits()) && narrowing_.low(mask) != no_node);
    if (node.target.lanes != isa::lane_count || 8 * size > narrowing_.lane_bits() || !mask_suits)
      return store_each_pass(node);
    // A store to smaller elements clamps the lanes again, and reads them as signed.
    const bool is_signed = base::is_signed(node.target.type) || 8 * size < narrowing_.lane_bits();
    const NodeId clamped = narrowing_.clamped(value, is_signed ? Sign::Signed : Sign::Unsigned);
    if (clamped == no_node) failed_ = true;
    add_access(node, clamped, mask == no_node ? no_node : narrowing_.low(mask));
  }

  void store_each_pass(const Node& node) {
    for (int pass = 0; pass < loop_.passes; ++pass) {
      Node copy = node;
      copy.target.travel += pass * row_stride(routine_, loop_.strides, node.target);
      for (NodeId& input : copy.inputs) {
        if (input == no_node) continue;
        if (narrowing_.exact(input) == no_node) failed_ = true;
        input = loop_.body.add(ordinary_node(Op::Extract, body_[input].range, pass, narrowing_.exact(input)));
      }
      loop_.body.add(copy);
    }
  }

  /// A carried variable is packed in its own place, which is often a host register. An Assign's range is that
  /// of its variable.
  void assign(const Node& node) {
    const CarriedValue& carried = *work_.carried[node.number];
    const NodeId result = narrowing_.low(node.inputs[0]);
    if (result == no_node) failed_ = true;
    add_packed(loop_.body, Op::Assign, node.number, result);
    if (carried.kind == CarriedValue::Kind::Sum) return carry_sum(node, carried.step);

    if (!narrowing_.fits(node.range)) failed_ = true;
    spread_into(node.number, ordinary_node(Op::Variable, node.range, node.number));
    const NodeId parts = add_packed(loop_.exit, Op::Variable, node.number);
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
    const Range room = narrowing_.capacity(step.is_natural() ? Sign::Unsigned : Sign::Signed);
    std::int64_t turns = longest_row;
    if (step.hi > 0) turns = std::min(turns, room.hi / step.hi);
    if (step.lo < 0) turns = std::min(turns, room.lo / step.lo);
    if (turns < min_turns) failed_ = true;
    loop_.max_turns = static_cast<int>(std::min<std::int64_t>(turns, loop_.max_turns.value_or(longest_row)));

    const int set_aside = spare_variable();
    const NodeId before = loop_.entry.add(ordinary_node(Op::Variable, node.range, node.number));
    loop_.entry.add(ordinary_node(Op::Assign, node.range, set_aside, before));
    add_packed(loop_.entry, Op::Assign, node.number, add_packed(loop_.entry, Op::Constant, 0));

    Graph& exit = loop_.exit;
    const NodeId parts = add_packed(exit, Op::Variable, node.number);
    NodeId total = exit.add(ordinary_node(Op::Variable, node.range, set_aside));
    for (int pass = 0; pass < loop_.passes; ++pass) {
      const NodeId part = exit.add(ordinary_node(Op::Extract, room, pass, parts));
      total = exit.add(ordinary_node(Op::Add, exit[total].range + room, 0, total, part));
    }
    exit.add(ordinary_node(Op::Assign, node.range, node.number, total));
  }

  const Routine& routine_;
  const Graph& body_;
  const RowWork& work_;
  PackedLoop loop_;
  Narrowing narrowing_;
  std::vector<Progress> progress_;
  int variables_ = isa::vector_count;
  bool failed_ = false;
};

bool depends_on_itself(const Packing& packing, int passes) {
  for (int n = 0; n < max_memory_ops; ++n) {
    if ((packing.written >> n & 1) != 0 && has_dependence(packing.accesses, {n, n, 0}, passes)) return true;
  }
  return false;
}

}  // namespace

std::optional<Packing> pack_rows(Routine& routine, const RowStrides& strides, HostSupport supports) {
  const std::optional<RowWork> work = find_row_work(routine);
  if (!work) return std::nullopt;
  Packing packing = describe_accesses(routine, *work, strides);
  for (const int passes : {4, 2}) {
    if (depends_on_itself(packing, passes)) continue;
    routine.packed = RowPacker(routine, *work, strides, passes, supports).run();
    packing.passes = passes;
    if (routine.packed) return packing;
  }
  return std::nullopt;
}

}  // namespace vcop::emu::jit
