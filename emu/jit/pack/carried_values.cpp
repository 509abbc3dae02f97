#include "emu/jit/pack/carried_values.hpp"

#include <algorithm>
#include <array>

#include "emu/jit/ir/accumulator_range.hpp"

namespace vcop::emu::jit {
namespace {

/// The reduction that a node can be a link of, given which of its inputs depend on the variable.
std::optional<Op> reduction_of(Op op, std::array<bool, 3> depends) {
  const auto [a, b, c] = depends;
  if (op == Op::Min || op == Op::Max || op == Op::And || op == Op::Or) return op;
  const bool adds = (op == Op::Add && a != b) || (op == Op::Sub && !b) || (op == Op::Select && !a && b && c);
  return adds ? std::optional(Op::Add) : std::nullopt;
}

}  // namespace

Assigns assigns_in(const Graph& graph) {
  Assigns assigns{};
  assigns.fill(no_node);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].op == Op::Assign) assigns[graph[id].number] = id;
  }
  return assigns;
}

std::optional<CarriedValue> classify_carried(const Graph& body, const std::vector<bool>& needed,
                                             NodeId assign) {
  std::vector<bool> dependent(body.nodes.size());
  NodeId variable = no_node;
  std::optional<Op> combine;
  bool is_reduction = true;
  for (NodeId id = 0; id < body.size(); ++id) {
    const Node& node = body[id];
    if (!needed[id] || id == assign) continue;
    if (node.op == Op::Variable && node.number == body[assign].number) {
      variable = id;
      dependent[id] = true;
    }
    std::array<bool, 3> depends{};
    std::ranges::transform(node.inputs, depends.begin(),
                           [&](NodeId input) -> bool { return input != no_node && dependent[input]; });
    if (depends == std::array<bool, 3>{}) continue;
    dependent[id] = true;
    const std::optional<Op> link = reduction_of(node.op, depends);
    if (!link || (combine && combine != link)) is_reduction = false;
    combine = link;
  }

  using enum CarriedValue::Kind;
  const NodeId result = body[assign].inputs[0];
  if (!dependent[result]) return CarriedValue{Recurrence, {}, {}};
  if (!is_reduction) return std::nullopt;
  if (combine && *combine != Op::Add) return CarriedValue{Extreme, *combine, {}};
  const std::optional<Range> step = accumulator_step(body, variable, result);
  if (!step) return std::nullopt;
  return CarriedValue{Sum, Op::Add, *step};
}

}  // namespace vcop::emu::jit
