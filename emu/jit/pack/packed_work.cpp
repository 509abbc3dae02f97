#include "emu/jit/pack/packed_work.hpp"

#include <algorithm>

namespace vcop::emu::jit {
namespace {

/// Returns nothing unless a Gather's indices are bytes, and its tables stay where they are.
std::optional<PackedLookup> as_lookup(const Routine& routine, const Node& gather) {
  const NodeId entry = gather.inputs[2];
  if (entry == no_node || !Range::of(base::ElementType::U8).contains(routine.body[entry].range) ||
      !routine.stands_still(gather.target.memory_op)) {
    return std::nullopt;
  }
  return PackedLookup{gather.target.memory_op, routine.body[entry].range};
}

}  // namespace

std::optional<PackedWork> find_packed_work(const Routine& routine, int loop) {
  const Graph& body = routine.body;
  if (routine.can_exit_mid_row || std::ranges::any_of(routine.head(routine.row()).nodes, &Node::live)) {
    return std::nullopt;
  }
  PackedWork work;
  work.needed.resize(body.nodes.size());
  for (NodeId id = body.size() - 1; id >= 0; --id) {
    const Node& node = body[id];
    if (is_effect(node.op) && (node.guard >> loop & 1) != 0) {
      work.has_guarded_code = true;
    } else if (is_effect(node.op) && node.op != Op::Save) {
      if (node.op != Op::Store && node.op != Op::Assign) return std::nullopt;
      work.needed[id] = true;
    }
    if (!work.needed[id]) continue;
    if (accesses_memory(node.op) && !is_strided(routine, node.target)) return std::nullopt;
    if (node.op == Op::Gather) {
      // Unrolled iterations make the same lookup several times.
      const std::optional<PackedLookup> lookup = as_lookup(routine, node);
      if (!lookup) return std::nullopt;
      work.lookup = {lookup->memory_op, hull(work.lookup.value_or(*lookup).entries, lookup->entries)};
    }
    for (const NodeId input : node.inputs) {
      if (input != no_node) work.needed[input] = true;
    }
  }
  return work;
}

bool is_strided(const Routine& routine, const Target& target) {
  const Addressing& addressing = routine.memory_ops[target.memory_op];
  return addressing.agen && addressing.ring_mask == 0;
}

std::int32_t stride_of(const Routine& routine, const LoopStrides& strides, const Target& target) {
  return strides[routine.memory_ops[target.memory_op].agen->number];
}

}  // namespace vcop::emu::jit
