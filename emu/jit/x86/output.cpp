#include "emu/jit/x86/output.hpp"

#include <algorithm>
#include <utility>

namespace vcop::emu::jit::x86 {

Output::Output(const Routine& lowered, std::int32_t distance) : routine(lowered), marks_distance(distance) {
  // A jump back is short if it can be. One forward does not know its distance yet, so it is long unless told.
  as.setDefaultJmpNEAR(true);
}

Address Output::constant(const Dwords& dwords) {
  const auto index = std::ranges::find(constants_, dwords) - constants_.begin();
  if (std::cmp_equal(index, constants_.size())) constants_.push_back(dwords);
  return host::yword[host::rip + pool_ + static_cast<int>(index * sizeof(Dwords))];
}

Address Output::constant(std::int32_t every_dword) {
  Dwords dwords{};
  dwords.fill(every_dword);
  return constant(dwords);
}

void Output::emit_appendix() {
  for (SlowPath& path : slow_paths) {
    as.L(path.from);
    as.mov(path.target, path.value);
    as.jmp(path.back);
  }
  as.align(sizeof(Dwords));
  as.L(pool_);
  as.db(reinterpret_cast<const std::uint8_t*>(constants_.data()), constants_.size() * sizeof(Dwords));
}

RegisterOrMemory<Reg64> Output::pointer(int memory_op) const {
  if (pointers[memory_op]) return *pointers[memory_op];
  return memory_op_field(memory_op, offsetof(MemoryOpFields, pointer));
}

RegisterOrMemory<Reg32> Output::last(int loop) const {
  if (loop == routine.row() && last_pass) return last_pass->cvt32();
  return last_field(loop);
}

void Output::load_start(const Target& target) {
  as.mov(host::rax, memory_op_field(target.memory_op, offsetof(MemoryOpFields, address)));
  if (const std::optional<isa::AReg> agen = routine.memory_ops[target.memory_op].agen) {
    as.lea(host::rax, host::ptr[host::rax + *agens[agen->number] + target.travel]);
  } else {
    as.add(host::rax, pointer(target.memory_op));
  }
}

RegExp Output::address(const Target& target) {
  const Addressing& memory_op = routine.memory_ops[target.memory_op];
  const Address base_field = memory_op_field(target.memory_op, offsetof(MemoryOpFields, base));
  if (memory_op.ring_mask != 0) {
    load_start(target);
    as.and_(host::eax, memory_op.ring_mask);
    as.add(host::rax, base_field);
    return host::rax;
  }
  const std::optional<Reg64> base = bases[target.memory_op];
  if (has_fixed_address(target.memory_op)) return *base + target.travel;
  if (!base) as.mov(host::rax, base_field);
  if (memory_op.agen) return base.value_or(host::rax) + *agens[memory_op.agen->number] + target.travel;
  as.add(host::rax, pointer(target.memory_op));
  return host::rax;
}

Reg64 Output::origin(const Target& target) {
  if (target.absolute) {
    as.mov(host::rax, memory_op_field(target.memory_op, offsetof(MemoryOpFields, origin)));
  } else if (has_fixed_address(target.memory_op) && target.travel == 0) {
    return *bases[target.memory_op];
  } else {
    as.lea(host::rax, host::ptr[address(target)]);
  }
  return host::rax;
}

void Output::jump_unless_last(LoopSet loops, const Label& target) {
  for (int loop = routine.row(); loop >= 0; --loop) {
    if ((loops >> loop & 1) == 0) continue;
    if (loop != routine.row()) as.mov(host::eax, counter_field(loop));
    as.cmp(loop == routine.row() ? row_counter : host::eax, last(loop));
    as.jne(target);
  }
}

}  // namespace vcop::emu::jit::x86
