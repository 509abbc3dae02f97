#pragma once

// What a command is lowered to: straight lines of simple operations on vectors of 8 exact integers.

#include <array>
#include <cstdint>
#include <vector>

#include "emu/jit/ir/range.hpp"
#include "isa/registers.hpp"

namespace vcop::emu::jit {

/// A node's place in its graph.
using NodeId = std::int32_t;
inline constexpr NodeId no_node = -1;

/// Below, a, b and c are the inputs and n is Node::number. A mask is 0 or -1 in each lane.
enum class Op : std::uint8_t {
  // Values that cost no code.
  Constant,  ///< n in every lane
  Literal,   ///< Graph::literals[n]
  Variable,  ///< Vn, as the body finds it

  // Scalars, in every lane.
  Field,    ///< the 32 bits at byte n of the CallFrame
  Counter,  ///< of loop n
  Start,    ///< the memory op's base address plus its generator or pointer, not wrapped to a ring

  // Arithmetic, whose low bits depend only on the low bits of its inputs.
  Add,
  Sub,
  Mul,        ///< of two that fit 32 bits
  MulHalves,  ///< the low 16 bits of a, signed, times b in 0..32767
  And,
  Or,
  Xor,
  ShiftLeft,
  Select,   ///< b where the mask a is set, and else c
  Permute,  ///< lane k is lane (nibble k of n) of a followed by b; both fit 32 bits

  // Other arithmetic.
  ShiftRight,
  SignExtend,  ///< from n bits
  Min,
  Max,
  Abs,
  Equal,    ///< a mask
  Greater,  ///< a mask
  Bits,     ///< bit k is lane k of the mask a
  Rank,     ///< how many lanes of the mask a are set below this one

  // Reads. None of them is unsigned and 32 bits wide.
  Load,       ///< 8 elements from byte n of the memory op's access
  Replicate,  ///< the first 32 bits of the access, in every lane
  Gather,     ///< the 32 bits at each offset a, where the optional mask b is set; else 0

  // Effects.
  Store,      ///< a, clamped to the type, from byte n; only the bytes that are set in the optional b
  Scatter,    ///< the low bits of b at each offset a, where the optional mask c is set; lane 0 first
  Increment,  ///< adds b, which is natural and fits the type, to the element at each offset a, saturating
  Append,     ///< a, clamped to the type, where the mask b is set, to the memory op's staging area
  Advance,    ///< moves the memory op's pointer one element for each lane of the mask a
  Leave,      ///< abandons the iteration if any lane of the mask a is set
  Exit,       ///< sets the bits n of CallFrame::exit if lane 0 of the mask a is set
  TapMask,    ///< records the mask a as the iteration's n-th
  TapLanes,   ///< records the addresses a as the iteration's n-th
  Assign,     ///< the Variable Vn becomes a
  Save,       ///< a is the result in Vn
};

/// The groups of operations that the passes tell apart.
enum class Category : std::uint8_t { Free, Scalar, Modular, Exact, Read, Write, Effect };

constexpr Category category_of(Op op) {
  using enum Op;
  // clang-format off
  switch (op) {
    case Constant: case Literal: case Variable:
      return Category::Free;
    case Field: case Counter: case Start:
      return Category::Scalar;
    case Add: case Sub: case Mul: case MulHalves: case And: case Or: case Xor: case ShiftLeft: case Select: case Permute:
      return Category::Modular;
    case ShiftRight: case SignExtend: case Min: case Max: case Abs: case Equal: case Greater: case Bits: case Rank:
      return Category::Exact;
    case Load: case Replicate: case Gather:
      return Category::Read;
    case Store: case Scatter: case Increment:
      return Category::Write;
    case Append: case Advance: case Leave: case Exit: case TapMask: case TapLanes: case Assign: case Save:
      break;
  }
  // clang-format on
  return Category::Effect;
}

constexpr bool is_free(Op op) { return category_of(op) == Category::Free; }
constexpr bool is_modular(Op op) { return category_of(op) == Category::Modular; }
constexpr bool is_arithmetic(Op op) { return is_modular(op) || category_of(op) == Category::Exact; }
constexpr bool accesses_memory(Op op) {
  return category_of(op) == Category::Read || category_of(op) == Category::Write;
}
constexpr bool is_effect(Op op) {
  return category_of(op) == Category::Write || category_of(op) == Category::Effect;
}
constexpr bool is_pure(Op op) { return !is_effect(op) && category_of(op) != Category::Read; }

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

  // choose_widths() sets these.
  bool live = false;
  bool wide = false;  ///< it works in 64-bit lanes
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<isa::Lanes> literals;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  NodeId size() const { return static_cast<NodeId>(nodes.size()); }
};

/// Finds the nodes that matter, and those of them that need 64-bit lanes. A value that may pass 32 bits
/// still takes 32-bit lanes if nothing looks at the rest.
void choose_widths(Graph& graph);

}  // namespace vcop::emu::jit
