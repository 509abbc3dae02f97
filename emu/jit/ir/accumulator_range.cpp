#include "emu/jit/ir/accumulator_range.hpp"

#include <vector>

namespace vcop::emu::jit {

std::optional<Range> accumulator_step(const Graph& graph, NodeId variable, NodeId result) {
  if (graph[variable].op != Op::Variable) return std::nullopt;
  std::vector<std::optional<Range>> steps(graph.nodes.size());
  steps[variable] = Range{};
  for (NodeId id = variable + 1; id <= result; ++id) {
    const auto [a, b, c] = graph[id].inputs;
    switch (graph[id].op) {
      case Op::Add:
        if (steps[a]) steps[id] = *steps[a] + graph[b].range;
        if (!steps[a] && steps[b]) steps[id] = *steps[b] + graph[a].range;
        break;
      case Op::Sub:
        if (steps[a]) steps[id] = *steps[a] - graph[b].range;
        break;
      case Op::Select:
        if (steps[b] && steps[c]) steps[id] = hull(*steps[b], *steps[c]);
        break;
      default: break;
    }
  }
  return steps[result];
}

}  // namespace vcop::emu::jit
