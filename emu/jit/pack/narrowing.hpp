// Rewrites arithmetic on exact integers as arithmetic in 16-bit or 8-bit lanes.
//
// A narrow lane can hold a value in three forms: its low bits, or the value clamped to what the lane holds as
// signed, or as unsigned. Where the value's range fits the lane, the low bits are a clamped form too, and the
// value is exact. Modular operations take low bits to low bits. Min, Max and Select commute with clamping.
// The others need exact inputs. Every form that can be had is made, and those that nothing uses die.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

/// Whether the back end has an operation in lanes of that many bits.
using HostSupport = bool (*)(Op op, int lane_bits);

enum class Sign : std::uint8_t { Signed, Unsigned };

/// The lanes of a packed node.
struct NarrowLanes {
  int passes = 0;
  HostSupport supports = nullptr;

  int bits() const { return 32 / passes; }
  /// What a lane holds.
  Range capacity(Sign sign) const {
    return sign == Sign::Signed ? Range::of_bits(bits()) : Range{0, Range::of_bits(bits() + 1).hi};
  }
  bool holds(Range range) const {
    return capacity(Sign::Signed).contains(range) || capacity(Sign::Unsigned).contains(range);
  }
  /// A packed node, for the caller to complete and add.
  Node node(Op op, std::int64_t number = 0, std::array<NodeId, 3> inputs = {no_node, no_node, no_node}) const;
};

class Narrowing {
 public:
  /// Reads the nodes of `ordinary`, and adds to `packed`.
  Narrowing(const Graph& ordinary, Graph& packed, NarrowLanes lanes);

  /// Gives a node of the ordinary graph its forms, from those of its inputs.
  void narrow(NodeId id);
  /// The same for a node whose low bits the caller has made.
  void define(NodeId id, NodeId low_bits);

  // These three give packed nodes, or no_node if the value does not have that form.
  NodeId low(NodeId id) const { return forms_[id].low; }
  NodeId clamped(NodeId id, Sign sign) const { return forms_[id].clamped[static_cast<int>(sign)]; }
  bool has_any_form(NodeId id) const {
    return low(id) != no_node || clamped(id, Sign::Signed) != no_node ||
           clamped(id, Sign::Unsigned) != no_node;
  }
  /// The low bits, if they hold the whole value.
  NodeId exact(NodeId id) const { return lanes_.holds(ordinary_[id].range) ? low(id) : no_node; }

 private:
  struct Forms {
    NodeId low = no_node;
    std::array<NodeId, 2> clamped{no_node, no_node};  ///< by Sign
  };

  /// Returns no_node if an input is no_node, or if the host lacks the operation.
  NodeId make(Op op, std::initializer_list<NodeId> inputs, std::int64_t number = 0);
  NodeId constant(std::int64_t value);
  NodeId exact(NodeId id, Sign sign) const {
    return lanes_.capacity(sign).contains(ordinary_[id].range) ? low(id) : no_node;
  }

  NodeId make_low(const Node& node);
  NodeId make_from_exact(const Node& node, Sign sign);
  NodeId make_clamped(const Node& node, Sign sign);

  const Graph& ordinary_;
  Graph& packed_;
  NarrowLanes lanes_;
  std::vector<Forms> forms_;
};

}  // namespace vcop::emu::jit
