#include "emu/jit/ir/accumulator_range.hpp"

#include <vector>

namespace vcop::emu::jit {

std::optional<Range> drift(const Graph& graph, NodeId variable, NodeId result) {
  if (graph[variable].op != Op::Variable) return std::nullopt;
  std::vector<std::optional<Range>> drifts(graph.nodes.size());
  drifts[variable] = Range{};
  for (NodeId id = variable + 1; id <= result; ++id) {
    const auto [a, b, c] = graph[id].inputs;
    switch (graph[id].op) {
      case Op::Add:
        if (drifts[a]) drifts[id] = *drifts[a] + graph[b].range;
        if (!drifts[a] && drifts[b]) drifts[id] = *drifts[b] + graph[a].range;
        break;
      case Op::Sub:
        if (drifts[a]) drifts[id] = *drifts[a] - graph[b].range;
        break;
      case Op::Select:
        if (drifts[b] && drifts[c]) drifts[id] = hull(*drifts[b], *drifts[c]);
        break;
      default: break;
    }
  }
  return drifts[result];
}

}  // namespace vcop::emu::jit
