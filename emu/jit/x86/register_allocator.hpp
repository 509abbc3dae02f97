#pragma once

// The register allocator for one graph. It works as the code is emitted, and when registers run out it spills
// the value that is needed last.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/jit/x86/output.hpp"

namespace vcop::emu::jit::x86 {

/// What one host register holds of a vector: all of it in 32-bit lanes, or half of it in 64-bit lanes.
enum class Part : std::uint8_t { Narrow, Low, High };

constexpr int half_of(Part part) { return part == Part::High ? 1 : 0; }

class RegisterAllocator {
 public:
  RegisterAllocator(Output& output, const Graph& graph);

  // What these four give is locked until unlock(). They convert between widths as needed.
  Ymm in_register(NodeId id, Part part = Part::Narrow);
  /// A register or memory.
  Operand operand(NodeId id, Part part = Part::Narrow);
  Ymm temporary();
  Ymm loaded(const Operand& source);

  /// Makes a temporary the place of a part of the present node.
  void define(NodeId id, Part part, const Ymm& temporary);
  void unlock() { locked_ = 0; }
  /// Unlocks, and frees the inputs that no later node uses.
  void retire(NodeId id);

  /// Moves what a Variable holds to a new place, if a node after `now` needs it.
  void preserve_variable(std::int64_t number, NodeId now);

  /// Code between these two may be skipped, so the second puts every value back where the first found it.
  void begin_region();
  void end_region();

 private:
  static constexpr int register_count = 16;
  static constexpr int nowhere = -1;

  /// Of one half of one node. It may be in both a register and memory.
  struct Place {
    int reg = nowhere;
    int spill = nowhere;
    bool at_home = false;  ///< a Variable that has not been assigned yet
  };
  using PlaceId = int;
  struct State {
    std::vector<Place> places;
    std::array<PlaceId, register_count> holders;
  };

  static PlaceId place_of(NodeId id, int half) { return 2 * id + half; }
  NodeId next_use(PlaceId place) const;
  Mem constant(const Node& node, Part part);
  Mem memory(PlaceId place) const;
  Operand find(NodeId id, int half);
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
};

}  // namespace vcop::emu::jit::x86
