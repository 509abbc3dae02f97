#pragma once

// What all parts of the back end share: the assembler, the constants and the general registers.

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <variant>
#include <vector>

#include <xbyak/xbyak.h>

#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit::x86 {

using Assembler = Xbyak::CodeGenerator;
using Xbyak::Address;  // a memory operand, with its size
using Xbyak::Label;
using Xbyak::Reg32;
using Xbyak::Reg64;
using Xbyak::RegExp;  // the sum that a memory operand points to
using Xbyak::Xmm;
using Xbyak::Ymm;
namespace host = Xbyak::util;

/// An instruction with a result and two sources, such as &Assembler::vpaddd.
using BinaryInstruction = void (Assembler::*)(const Xmm&, const Xmm&, const Xbyak::Operand&);

/// Holds either kind of operand by value, which Xbyak::Operand cannot.
template <class Register>
class RegisterOrMemory {
 public:
  RegisterOrMemory(const Register& reg) : operand_(reg) {}
  RegisterOrMemory(const Address& memory) : operand_(memory) {}

  /// Null for memory.
  const Register* reg() const { return std::get_if<Register>(&operand_); }
  operator const Xbyak::Operand&() const {
    if (reg() != nullptr) return *reg();
    return std::get<Address>(operand_);
  }

 private:
  std::variant<Register, Address> operand_;
};
using VectorOperand = RegisterOrMemory<Ymm>;

inline Xmm low_half(const Ymm& reg) { return Xmm(reg.getIdx()); }
inline Address sized(const RegExp& address, int bytes) { return Xbyak::AddressFrame(8 * bytes)[address]; }

/// rax, rcx, rdx and rsi are scratch, and the rest go to generators and bases.
inline constexpr Reg64 frame_register = host::rdi;
inline constexpr Reg32 row_counter = host::ebp;

/// A field of the CallFrame.
inline Address field(std::size_t offset, int bytes) { return sized(frame_register + offset, bytes); }
inline Address memory_op_field(int memory_op, std::size_t offset) {
  return field(offsetof(CallFrame, memory_ops) + memory_op * sizeof(MemoryOpFields) + offset, 8);
}
inline Address budget_field() { return field(offsetof(CallFrame, budget), 8); }
inline Address counter_field(int loop) { return field(offsetof(CallFrame, counters) + 4 * loop, 4); }
inline Address last_field(int loop) { return field(offsetof(CallFrame, last) + 4 * loop, 4); }
/// `slots` is where an array of Slot lies in the CallFrame.
inline Address slot_field(std::size_t slots, std::int64_t n, int half) {
  return field(slots + n * sizeof(Slot) + 32 * half, 32);
}

inline constexpr int vector_registers = 16;
using Dwords = std::array<std::int32_t, 8>;

/// The host registers that hold a Variable from start to finish: one, two if it is wide, or none.
using Home = std::array<std::optional<Ymm>, 2>;

/// Code that is seldom reached, and so stands apart: it puts a value in memory and goes back.
struct SlowPath {
  Address target;
  std::int32_t value;
  Label from{};
  Label back{};
};

/// Gives the assembler ordinary memory, whose protection it never changes. Code copies the result.
struct PlainAllocator : Xbyak::Allocator {
  bool useProtect() const override { return false; }
};

struct Output {
  PlainAllocator allocator;
  Assembler as{Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow, &allocator};
  const Routine& routine;
  std::int32_t marks_distance;
  Label abandon;  ///< returns to the engine

  std::array<std::optional<Reg64>, isa::agen_count> agens;    ///< every one that is used has a register
  std::array<std::optional<Reg64>, max_memory_ops> bases;     ///< while registers last
  std::array<std::optional<Reg64>, max_memory_ops> pointers;  ///< likewise, of COLLAT and EXP
  std::optional<Reg64> last_pass;  ///< likewise, the last value of the row's counter
  std::array<std::optional<Reg64>, isa::agen_count> row_steps;  ///< likewise, from CallFrame::steps
  std::array<Home, CallFrame::variable_count> homes;
  std::uint16_t reserved = 0;       ///< the vector registers that are homes
  int spill_slots = 0;              ///< of 32 bytes, on the stack
  std::deque<SlowPath> slow_paths;  ///< a Label must stay where it is

  Output(const Routine& lowered, std::int32_t distance);

  Address constant(const Dwords& dwords);
  Address constant(std::int32_t every_dword);
  /// The constants and the slow paths.
  void emit_appendix();

  /// MemoryOpFields::pointer, wherever it is kept.
  RegisterOrMemory<Reg64> pointer(int memory_op) const;
  /// The last value of a loop's counter, wherever it is kept.
  RegisterOrMemory<Reg32> last(int loop) const;
  /// Whether a memory op's base register has its generator added already, because that never moves.
  bool has_fixed_address(int memory_op) const { return bases[memory_op] && routine.stands_still(memory_op); }
  /// The first byte of a memory op's access. It uses rax unless the memory op has a base register.
  RegExp address(const Target& target);
  /// What the offsets of a Gather, a Scatter or an Increment count from. It may use rax.
  Reg64 origin(const Target& target);
  /// Sets rax to the value of Op::Start.
  void load_start(const Target& target);
  RegExp mark_of(const RegExp& byte) const { return byte + marks_distance; }
  /// Jumps unless all these loops are at their ends.
  void jump_unless_last(LoopSet loops, const Label& target);

 private:
  Label pool_;
  std::vector<Dwords> constants_;
};

}  // namespace vcop::emu::jit::x86
