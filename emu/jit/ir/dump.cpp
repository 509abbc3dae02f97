#include "emu/jit/ir/dump.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vcop::emu::jit {

std::string dump(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  const OpInfo& row = info(node.op);
  std::vector<std::string> operands;
  for (const NodeId input : node.inputs) {
    if (input != no_node) operands.push_back(fmt::format("%{}", input));
  }
  if (row.has_target()) {
    const Target& target = node.target;
    operands.push_back(fmt::format("{} x {} at m{}{:+}", target.lanes, base::name(target.type),
                                   target.memory_op, target.travel));
  }
  if (row.has_number()) {
    operands.push_back(node.op == Op::Permute || node.op == Op::Pick ? fmt::format("{:#010x}", node.number)
                                                                     : fmt::to_string(node.number));
  }
  std::string line = fmt::format("{}.{} {}", row.name, node.lane_bits(), fmt::join(operands, ", "));
  if (node.is_packed() && row.has_target()) line += fmt::format(" every {}", node.stride);
  if (!is_effect(node.op)) line = fmt::format("%{} = {}", id, line);
  if (!is_effect(node.op) && !node.is_packed())
    line += fmt::format(" in {}..{}", node.range.lo, node.range.hi);
  if (node.guard != 0) line += fmt::format(" when loops {:#06b} end", node.guard);
  return line;
}

std::string dump(const Graph& graph) {
  std::string text;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].live) text += "  " + dump(graph, id) + "\n";
  }
  return text;
}

std::string dump(const Routine& routine) {
  std::string text;
  for (const auto& [name, graph] : routine.graphs()) {
    if (const std::string lines = dump(*graph); !lines.empty()) text += fmt::format("{}:\n{}", name, lines);
  }
  return text;
}

}  // namespace vcop::emu::jit
