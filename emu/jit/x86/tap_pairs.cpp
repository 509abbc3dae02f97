#include "emu/jit/x86/tap_pairs.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "emu/jit/ir/epilogue.hpp"

namespace vcop::emu::jit::x86 {
namespace {

/// The nodes of 8 unsigned bytes times one signed halfword.
struct Product {
  NodeId id;
  NodeId samples;      ///< a Load
  NodeId coefficient;  ///< a Replicate
};

class TapPairer {
 public:
  explicit TapPairer(Routine& routine)
      : routine_(routine), body_(routine.body), uses_(body_.nodes.size()), stand_ins_(body_.nodes.size()) {
    std::iota(stand_ins_.begin(), stand_ins_.end(), 0);
    for (const Node& node : body_.nodes) {
      for (const NodeId input : node.inputs) {
        if (node.live && input != no_node) ++uses_[input];
      }
    }
  }

  /// Returns whether it has paired any.
  bool run() {
    bool changed = false;
    for (NodeId id = 0; id < body_.size(); ++id) {
      Node& node = body_.nodes[id];
      for (NodeId& input : node.inputs) {
        if (input != no_node) input = stand_ins_[input];
      }
      if (category_of(node.op) == Category::Write) after_writes_ = id + 1;
      if (node.live && node.op == Op::Add && node.range.is_narrow() && pair_in(id)) changed = true;
    }
    return changed;
  }

 private:
  std::optional<Product> product_at(NodeId id) const {
    if (body_[id].op != Op::Mul || body_[id].guard != 0) return std::nullopt;
    auto [samples, factor, none] = body_[id].inputs;
    if (body_[samples].op != Op::Load) std::swap(samples, factor);
    if (body_[samples].op != Op::Load || body_[samples].target.type != base::ElementType::U8 ||
        body_[samples].number != 0 || body_[factor].op != Op::SignExtend || body_[factor].number != 16) {
      return std::nullopt;
    }
    const NodeId coefficient = body_[factor].inputs[0];
    if (body_[coefficient].op != Op::Replicate || std::min(samples, coefficient) < after_writes_)
      return std::nullopt;
    return Product{id, samples, coefficient};
  }

  /// Whether one read starts `bytes` after another of the same memory op.
  bool follows(NodeId later, NodeId earlier, int bytes) const {
    Target next = body_[earlier].target;
    next.travel += bytes;
    return body_[later].target == next && routine_.memory_ops[next.memory_op].ring_mask == 0;
  }

  /// The Add at `id` is a sum so far plus a product. If that sum ends with the tap before, it takes both.
  bool pair_in(NodeId id) {
    const auto [so_far, last, none] = body_[id].inputs;
    const bool is_sum = body_[so_far].op == Op::Add;
    const std::optional<Product> first = product_at(is_sum ? body_[so_far].inputs[1] : so_far);
    const std::optional<Product> second = product_at(last);
    if (!first || !second || body_[so_far].guard != 0) return false;
    const bool are_neighbours =
        follows(second->samples, first->samples, 1) && follows(second->coefficient, first->coefficient, 2);
    const bool have_no_other_uses = uses_[so_far] == 1 && uses_[first->id] == 1 && uses_[first->samples] == 1;
    if (!are_neighbours || !have_no_other_uses) return false;
    Node& samples = body_.nodes[first->samples];
    samples.op = Op::Pairs;
    samples.range = Range::of_bits(32);
    Node& product = body_.nodes[first->id];
    product.op = Op::MulPairs;
    product.inputs = {first->samples, first->coefficient, no_node};
    product.range = product.range + body_[last].range;
    body_.nodes[so_far].range = body_[id].range;
    uses_[so_far] = uses_[id];
    stand_ins_[id] = so_far;
    return true;
  }

  const Routine& routine_;
  Graph& body_;
  std::vector<int> uses_;
  std::vector<NodeId> stand_ins_;  ///< for each node, the one that now gives its value
  NodeId after_writes_ = 0;
};

}  // namespace

void pair_taps(Routine& routine) {
  if (routine.can_exit_mid_row || !TapPairer(routine).run()) return;
  choose_widths(routine.body);
  gather_epilogue(routine.body);
}

}  // namespace vcop::emu::jit::x86
