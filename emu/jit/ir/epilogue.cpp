#include "emu/jit/ir/epilogue.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace vcop::emu::jit {
namespace {

/// Whether a node gives the same once the loops have stepped.
bool can_wait(const Node& node) { return node.guard == 0 && (node.op == Op::Save || is_arithmetic(node.op)); }

}  // namespace

void gather_epilogue(Graph& graph) {
  std::vector<bool> stays(graph.nodes.size());
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    const Node& node = graph[id];
    if (!can_wait(node) || !node.live) stays[id] = true;
    if (!stays[id] || !node.live) continue;
    for (const NodeId input : node.inputs) {
      if (input != no_node) stays[input] = true;
    }
  }

  std::vector<NodeId> order(graph.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](NodeId id) { return stays[id]; });
  std::vector<NodeId> moved_to(order.size());
  for (NodeId id = 0; id < graph.size(); ++id) moved_to[order[id]] = id;
  std::vector<Node> nodes;
  nodes.reserve(order.size());
  for (const NodeId id : order) {
    for (NodeId& input : nodes.emplace_back(graph[id]).inputs) {
      if (input != no_node) input = moved_to[input];
    }
  }
  graph.nodes = std::move(nodes);
}

NodeId start_of_epilogue(const Graph& graph) {
  NodeId id = graph.size();
  while (id > 0 && can_wait(graph[id - 1])) --id;
  return id;
}

std::optional<Graph> without_row_end(const Graph& body) {
  const auto is_guarded = [](const Node& node) { return is_effect(node.op) && node.guard != 0; };
  if (std::ranges::none_of(body.nodes, is_guarded)) return std::nullopt;
  Graph lean = body;
  std::ranges::replace_if(
      lean.nodes, [&](const Node& node) { return is_guarded(node) || node.op == Op::Save; }, Node{});
  choose_widths(lean);
  return lean;
}

}  // namespace vcop::emu::jit
