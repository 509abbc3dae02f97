// What the files that emit each kind of node share.
#pragma once

#include <optional>

#include "emu/jit/x86/register_allocator.hpp"

namespace vcop::emu::jit::x86 {

/// One node, as its code is emitted.
struct Emission {
  Output& output;
  RegisterAllocator& registers;
  const Graph& graph;
  NodeId id;
  const Node& node = graph[id];
  Assembler& as = output.as;

  int element_size() const { return base::size_of(node.target.type); }
  bool has_input(int n) const { return node.inputs[n] != no_node; }
  const Node& input(int n) const { return graph[node.inputs[n]]; }
  Ymm reg(int n, Part part = Part::Narrow) const { return registers.in_register(node.inputs[n], part); }
  VectorOperand operand(int n, Part part = Part::Narrow) const {
    return registers.operand(node.inputs[n], part);
  }
  /// A register for the node's value.
  Ymm result(Part part = Part::Narrow) const { return registers.result(id, part); }
  /// The same, for a node that has read all its inputs by the time it writes. It may get the register of one.
  Ymm result_in_place(Part part = Part::Narrow) const {
    registers.free_last_uses(id);
    return result(part);
  }
  /// Calls `emit(part)` for each part at the node's width.
  template <class Emit>
  void for_each_part(Emit emit) const {
    emit(node.wide ? Part::Low : Part::Narrow);
    if (!node.wide) return;
    registers.unlock();
    emit(Part::High);
  }
  /// Sets bit k of `target` to lane k of a mask.
  void mask_bits(int n, const Reg32& target) const { as.vmovmskps(target, reg(n)); }
};

/// The operations of is_pure().
void emit_arithmetic(const Emission& e);
/// Reads, writes, Op::Append and Op::Advance.
void emit_access(const Emission& e);
/// Gather, Scatter, Increment and Tally.
void emit_elements(const Emission& e);
/// Packed nodes, and Op::Extract.
void emit_packed(const Emission& e);

/// Whether an Op::Pick with this pattern has code, for elements of `size` bytes.
bool can_pick(isa::LanePattern pattern, int size);

inline constexpr std::int32_t four_marks = 0x01010101;
/// Writes the first `bytes` of a register, which are a power of two.
void write_bytes(const Emission& e, const RegExp& address, const Ymm& value, int bytes);
/// Writes and marks the first `bytes` of a Store's elements, or those of them that a mask has set.
void write_elements(const Emission& e, const Ymm& elements, const std::optional<Ymm>& mask, int bytes);
/// Marks `bytes` that the node has written as set, unless they are marked already.
void set_marks(const Emission& e, const RegExp& target, int bytes);

/// For each mask of 8 lanes, a byte for each lane.
using LaneTable = std::array<std::array<std::uint8_t, isa::lane_count>, 256>;
/// Widens row `mask` of a table with static storage. It uses rcx.
void load_table_row(const Emission& e, const LaneTable& table, const Reg32& mask, const Ymm& target);

}  // namespace vcop::emu::jit::x86
