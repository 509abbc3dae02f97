#include "emu/jit/x86/instruction_selection.hpp"

#include <utility>

namespace vcop::emu::jit::x86 {
namespace {

/// VPMADDWD is quicker than VPMULLD. It multiplies halfwords, so where one factor's high half is 0, the other
/// factor need not even be extended.
bool select_multiply(const Graph& graph, Node& node) {
  NodeId a = node.inputs[0];
  NodeId b = node.inputs[1];
  if (!graph[b].range.is_natural()) std::swap(a, b);
  if (!graph[b].range.is_natural() || !hull(graph[a].range, graph[b].range).fits(16)) return false;
  if (graph[a].op == Op::SignExtend && graph[a].number == 16) a = graph[a].inputs[0];
  node.op = Op::MulHalves;
  node.inputs = {a, b, no_node};
  return true;
}

}  // namespace

void select_instructions(Routine& routine) {
  Graph& body = routine.body;
  bool changed = false;
  for (Node& node : body.nodes) {
    if (node.live && node.op == Op::Mul && select_multiply(body, node)) changed = true;
  }
  if (changed) choose_widths(body);
}

}  // namespace vcop::emu::jit::x86
