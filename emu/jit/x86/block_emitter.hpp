// Turns one graph into a straight line of machine code, with jumps round its guarded parts.
#pragma once

#include "emu/jit/x86/register_allocator.hpp"

namespace vcop::emu::jit::x86 {

/// Emits the nodes of a graph in order.
class BlockEmitter {
 public:
  BlockEmitter(Output& output, const Graph& graph)
      : output_(output), graph_(graph), registers_(output, graph) {}

  /// Goes on from where it stopped, to just before `end`.
  void emit_until(NodeId end);
  void emit_rest() { emit_until(graph_.size()); }

 private:
  void set_guard(LoopSet guard);

  Output& output_;
  const Graph& graph_;
  RegisterAllocator registers_;
  NodeId next_ = 0;
  LoopSet guard_ = 0;
  std::optional<Label> past_guard_;
};

}  // namespace vcop::emu::jit::x86
