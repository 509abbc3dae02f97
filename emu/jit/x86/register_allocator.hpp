// The allocator of vector registers for one graph.
//
// A graph is straight-line code, so allocation is local and happens as the code is emitted. One backward pass
// finds the next use of each value. An emitter asks for its operands and for temporaries, which stay locked
// until its node is done. When no register is free, the value whose next use is furthest away is spilled to
// the stack (Belady's rule). Values never change, so one that has been spilled once is not stored again. A
// value in 64-bit lanes has two halves, which are allocated separately, and is converted when a user wants
// the other width. Constants stay in the pool.
//
// A Variable may have a home: a register that holds it from one graph to the next. A graph that assigns it
// has the use of that register until then, and tries to compute the new value right there. Guarded code may
// be skipped, so at its end every value goes back to where it was.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/jit/x86/output.hpp"

namespace vcop::emu::jit::x86 {

/// What one host register holds of a vector: all of it in lanes of up to 32 bits, or half of it in 64-bit
/// lanes.
enum class Part : std::uint8_t { Narrow, Low, High };

constexpr int half_of(Part part) { return part == Part::High ? 1 : 0; }

class RegisterAllocator {
 public:
  RegisterAllocator(Output& output, const Graph& graph);

  // What these four give is locked until unlock(). They convert between widths as needed.
  Ymm in_register(NodeId id, Part part = Part::Narrow);
  /// A part of a value where it lies, in a register or in memory.
  VectorOperand operand(NodeId id, Part part = Part::Narrow);
  Ymm temporary();
  Ymm loaded(const VectorOperand& source);

  /// A register for a part of the present node.
  Ymm result(NodeId id, Part part);
  /// Lets result() take the register of an input that no later node uses. That is safe only if the
  /// instruction that first writes the result is the last to read the inputs.
  void free_last_uses(NodeId id);
  /// Makes a temporary the place of a part of the present node.
  void define(NodeId id, Part part, const Ymm& temporary);
  void unlock() { locked_ = 0; }
  /// Unlocks, and frees the inputs that no later node uses.
  void retire(NodeId id);

  /// Moves what a Variable holds in memory to a new place, if a node after `now` needs it.
  void preserve_variable(std::int64_t number, NodeId now);
  /// Puts a part of a value in a home, which nothing else then gets.
  void move_home(NodeId id, Part part, const Ymm& home);

  /// Code between these two may be skipped, so the second puts every value back where the first found it.
  void begin_region();
  void end_region();

 private:
  static constexpr int nowhere = -1;

  /// Where one half of one node is. It may be in both a register and memory.
  struct Place {
    int reg = nowhere;
    int spill = nowhere;
    bool at_home = false;  ///< a Variable that lies in the CallFrame, or in a home that is not on loan
  };
  using PlaceId = int;
  struct State {
    std::vector<Place> places;
    std::array<PlaceId, vector_registers> holders;
  };

  static PlaceId place_of(NodeId id, int half) { return 2 * id + half; }
  void borrow_homes();
  bool is_available(int reg) const { return ((locked_ | reserved_) >> reg & 1) == 0; }
  NodeId next_use(PlaceId place) const;
  Address constant(const Node& node, Part part);
  Address memory(PlaceId place) const;
  VectorOperand find(NodeId id, int half);
  Ymm fetch(NodeId id, int half);
  Ymm convert(NodeId id, Part part);
  void evict(int reg);
  void release(PlaceId place);

  Output& output_;
  const Graph& graph_;
  std::vector<NodeId> next_use_;                      ///< by node; no_node once it is dead
  std::vector<std::array<NodeId, 3>> following_use_;  ///< by node and input: that input's next user
  State state_;
  std::optional<State> before_region_;
  std::vector<int> free_spills_;
  int spills_ = 0;
  std::uint16_t locked_ = 0;
  std::uint16_t reserved_;                      ///< the homes that are not on loan
  std::array<NodeId, vector_registers> heirs_;  ///< for a home on loan, the value that will be assigned to it
};

}  // namespace vcop::emu::jit::x86
