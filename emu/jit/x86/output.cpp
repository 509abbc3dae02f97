#include "emu/jit/x86/output.hpp"

#include <algorithm>
#include <utility>

namespace vcop::emu::jit::x86 {

Output::Output(asmjit::CodeHolder& holder, const Routine& lowered, std::int32_t distance)
    : as(&holder), routine(lowered), marks_distance(distance), abandon(as.newLabel()), pool_(as.newLabel()) {}

Mem Output::constant(const Dwords& dwords) {
  const auto index = std::ranges::find(constants_, dwords) - constants_.begin();
  if (std::cmp_equal(index, constants_.size())) constants_.push_back(dwords);
  return host::ptr(pool_, static_cast<std::int32_t>(index * sizeof(Dwords)));
}

Mem Output::constant(std::int32_t every_dword) {
  Dwords dwords{};
  dwords.fill(every_dword);
  return constant(dwords);
}

void Output::emit_appendix() {
  for (const SlowPath& path : slow_paths) {
    as.bind(path.from);
    as.mov(path.target, path.value);
    as.jmp(path.back);
  }
  as.align(asmjit::AlignMode::kData, sizeof(Dwords));
  as.bind(pool_);
  as.embed(constants_.data(), constants_.size() * sizeof(Dwords));
}

Operand Output::pointer(int memory_op) const {
  if (pointers[memory_op]) return *pointers[memory_op];
  return memory_op_field(memory_op, offsetof(MemoryOpFields, pointer));
}

void Output::load_start(const Target& target) {
  as.mov(host::rax, memory_op_field(target.memory_op, offsetof(MemoryOpFields, address)));
  if (const std::optional<isa::AReg> agen = routine.memory_ops[target.memory_op].agen) {
    as.lea(host::rax, host::ptr(host::rax, *agens[agen->number], 0, target.travel));
  } else {
    as.emit(inst::kIdAdd, host::rax, pointer(target.memory_op));
  }
}

Mem Output::address(const Target& target) {
  const Addressing& memory_op = routine.memory_ops[target.memory_op];
  const Mem base_field = memory_op_field(target.memory_op, offsetof(MemoryOpFields, base));
  if (memory_op.ring_mask != 0) {
    load_start(target);
    as.and_(host::eax, memory_op.ring_mask);
    as.add(host::rax, base_field);
    return host::ptr(host::rax);
  }
  const std::optional<Gp> base = bases[target.memory_op];
  if (!base) as.mov(host::rax, base_field);
  if (memory_op.agen)
    return host::ptr(base.value_or(host::rax), *agens[memory_op.agen->number], 0, target.travel);
  as.emit(inst::kIdAdd, host::rax, pointer(target.memory_op));
  return host::ptr(host::rax);
}

void Output::load_origin(const Target& target) {
  if (target.absolute) {
    as.mov(host::rax, memory_op_field(target.memory_op, offsetof(MemoryOpFields, origin)));
  } else {
    as.lea(host::rax, address(target));
  }
}

void Output::jump_unless_last(LoopSet loops, const Label& target) {
  for (int loop = routine.row(); loop >= 0; --loop) {
    if ((loops >> loop & 1) == 0) continue;
    if (loop != routine.row()) as.mov(host::eax, counter_field(loop));
    as.cmp(loop == routine.row() ? row_counter : host::eax, last_field(loop));
    as.jne(target);
  }
}

}  // namespace vcop::emu::jit::x86
