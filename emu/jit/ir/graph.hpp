#pragma once

// What a command is lowered to: straight lines of simple operations on vectors of 8 exact integers.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/jit/ir/op.hpp"
#include "emu/jit/ir/range.hpp"
#include "isa/distribution.hpp"
#include "isa/registers.hpp"

namespace vcop::emu::jit {

/// A node's place in its graph.
using NodeId = std::int32_t;
inline constexpr NodeId no_node = -1;

/// Bit n stands for loop n.
using LoopSet = std::uint8_t;

/// Which memory a node touches.
struct Target {
  std::uint8_t memory_op = 0;
  base::ElementType type = base::ElementType::S32;
  std::uint8_t lanes = isa::lane_count;  ///< how many take part, from lane 0
  bool absolute = false;                 ///< offsets are addresses, and do not count from the Start
  bool marks = true;                     ///< a write sets the marks too; a Gather reads them instead
  bool unaliased = false;                ///< no other memory op touches this memory
  bool has_headroom = false;             ///< see MemoryOpKey
  std::int32_t travel = 0;               ///< what the generator has moved since the body began

  bool operator==(const Target&) const = default;
};

struct Node {
  Op op = Op::Constant;
  /// The node runs only when these loops are at their ends, and then, unless it is free, only nodes
  /// beside it may use it.
  LoopSet guard = 0;
  std::array<NodeId, 3> inputs{no_node, no_node, no_node};
  std::int64_t number = 0;
  Target target{};
  Range range{};
  /// A packed node holds 2 consecutive passes in 16-bit lanes, or 4 in 8-bit lanes. Its range says nothing.
  std::uint8_t passes = 1;
  std::int32_t stride = 0;  ///< of a packed read or write: the bytes from one pass to the next

  // choose_widths() sets these.
  bool live = false;
  bool wide = false;  ///< it works in 64-bit lanes

  /// The number of a Permute or a Pick.
  isa::LanePattern pattern() const { return static_cast<isa::LanePattern>(number); }
  bool is_packed() const { return passes > 1; }
  int lane_bits() const { return wide ? 64 : 32 / passes; }
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<isa::Lanes> literals;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  NodeId size() const { return static_cast<NodeId>(nodes.size()); }
  /// The lanes of a Constant or a Literal.
  std::optional<isa::Lanes> known_lanes(const Node& node) const;
  NodeId add(const Node& node) {
    nodes.push_back(node);
    return size() - 1;
  }
};

/// Finds the nodes that matter, and those of them that need 64-bit lanes. A value that may pass 32 bits
/// still takes 32-bit lanes if nothing looks at the rest.
void choose_widths(Graph& graph);

}  // namespace vcop::emu::jit
