#pragma once

// What all parts of the back end share: the assembler, the constants and the general registers.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <asmjit/x86.h>

#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit::x86 {

using asmjit::Label;
using asmjit::Operand;
using asmjit::x86::Gp;
using asmjit::x86::Mem;
using asmjit::x86::Ymm;
namespace inst = asmjit::x86::Inst;
namespace host = asmjit::x86;

/// rax, rcx, rdx and rsi are scratch, and the rest go to generators and bases.
inline constexpr Gp frame_register = host::rdi;
inline constexpr Gp row_counter = host::ebp;

inline Mem field(std::size_t offset, std::uint32_t size = 0) {
  return host::ptr(frame_register, static_cast<std::int32_t>(offset), size);
}
inline Mem sized(Mem memory, int bytes) {
  memory.setSize(bytes);
  return memory;
}
inline Mem memory_op_field(int memory_op, std::size_t offset) {
  return field(offsetof(CallFrame, memory_ops) + memory_op * sizeof(MemoryOpFields) + offset, 8);
}
inline Mem counter_field(int loop) { return field(offsetof(CallFrame, counters) + 4 * loop, 4); }
inline Mem last_field(int loop) { return field(offsetof(CallFrame, last) + 4 * loop, 4); }
/// `slots` is where an array of Slot lies in the CallFrame.
inline Mem slot_field(std::size_t slots, std::int64_t n, int half) {
  return field(slots + n * sizeof(Slot) + 32 * half);
}

using Dwords = std::array<std::int32_t, 8>;

/// The host registers that hold a Variable from start to finish: one, two if it is wide, or none.
using Home = std::array<std::optional<Ymm>, 2>;

/// Code that is seldom reached, and so stands apart: it puts a value in memory and goes back.
struct SlowPath {
  Label from;
  Label back;
  Mem target;
  std::int32_t value;
};

struct Output {
  host::Assembler as;
  const Routine& routine;
  std::int32_t marks_distance;
  Label abandon;  ///< returns to the engine

  std::array<std::optional<Gp>, isa::agen_count> agens;    ///< every one that is used has a register
  std::array<std::optional<Gp>, max_memory_ops> bases;     ///< while registers last
  std::array<std::optional<Gp>, max_memory_ops> pointers;  ///< likewise, of COLLAT and EXP
  std::array<Home, isa::vector_count> homes;
  std::uint16_t reserved = 0;  ///< the vector registers that are homes
  int spill_slots = 0;         ///< of 32 bytes, on the stack
  std::vector<SlowPath> slow_paths;

  Output(asmjit::CodeHolder& holder, const Routine& lowered, std::int32_t distance);

  Mem constant(const Dwords& dwords);
  Mem constant(std::int32_t every_dword);
  /// The constants and the slow paths.
  void emit_appendix();

  /// MemoryOpFields::pointer, wherever it is kept.
  Operand pointer(int memory_op) const;
  /// The first byte of a memory op's access. It may use rax.
  Mem address(const Target& target);
  /// Sets rax to what the offsets of a Gather, a Scatter or an Increment count from.
  void load_origin(const Target& target);
  /// Sets rax to the value of Op::Start.
  void load_start(const Target& target);
  Mem mark_of(const Mem& byte) const { return byte.cloneAdjusted(marks_distance); }
  /// Jumps unless all these loops are at their ends.
  void jump_unless_last(LoopSet loops, const Label& target);

 private:
  Label pool_;
  std::vector<Dwords> constants_;
};

}  // namespace vcop::emu::jit::x86
