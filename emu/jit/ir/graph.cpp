// Dead-code elimination and the choice of lane widths, in one backward pass over what each user demands of
// its inputs. Modular arithmetic passes a demand for only the low half on to its own inputs, so a sum that is
// stored as a word stays in 32-bit lanes even if its range does not fit them. So does an unsigned
// word, which is extended only for the users that need that.

#include "emu/jit/ir/graph.hpp"

#include <algorithm>

namespace vcop::emu::jit {
namespace {

/// How much of a value its users look at.
enum class Demand : std::uint8_t { Nothing, LowHalf, Whole };

bool looks_at_low_half(const Node& node) {
  if (node.op == Op::SignExtend) return node.number <= 32;
  if (node.op == Op::Assign) return node.range.fits_word();
  if (node.op == Op::Save) return node.range.is_narrow();
  return !is_pure(node.op);
}

bool needs_wide(const Graph& graph, const Node& node, Demand demand) {
  if (node.is_packed()) return false;
  if (node.op == Op::Variable) return !node.range.fits_word();
  if (is_modular(node.op) || node.op == Op::Start) return demand == Demand::Whole && !node.range.fits_word();
  if (looks_at_low_half(node)) return false;
  return !node.range.is_narrow() || std::ranges::any_of(node.inputs, [&](NodeId input) {
    return input != no_node && !graph[input].range.is_narrow();
  });
}

}  // namespace

std::optional<isa::Lanes> Graph::known_lanes(const Node& node) const {
  if (node.op == Op::Literal) return literals[node.number];
  if (node.op != Op::Constant) return std::nullopt;
  isa::Lanes lanes{};
  lanes.fill(node.number);
  return lanes;
}

void choose_widths(Graph& graph) {
  std::vector<Demand> demands(graph.nodes.size());
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    Node& node = graph.nodes[id];
    node.live = is_effect(node.op) || demands[id] != Demand::Nothing;
    if (!node.live) continue;
    node.wide = needs_wide(graph, node, demands[id]);
    const Demand passed = node.wide ? Demand::Whole : Demand::LowHalf;
    for (std::size_t n = 0; n < node.inputs.size(); ++n) {
      const NodeId input = node.inputs[n];
      if (input != no_node && info(node.op).inputs[n] != Input::Place)
        demands[input] = std::max(demands[input], passed);
    }
  }
}

}  // namespace vcop::emu::jit
