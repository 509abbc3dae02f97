#include "emu/jit/x86/block_emitter.hpp"

#include "emu/jit/x86/nodes.hpp"

namespace vcop::emu::jit::x86 {
namespace {

void leave(const Emission& e) {
  const Ymm mask = e.reg(0);
  e.as.vtestps(mask, mask);
  e.as.jnz(e.output.abandon);
}

void request_exit(const Emission& e) {
  e.mask_bits(0, host::eax);
  e.as.and_(host::eax, 1);
  e.as.imul(host::eax, host::eax, static_cast<int>(e.node.number));
  e.as.or_(field(offsetof(CallFrame, exit), 4), host::eax);
}

void tap(const Emission& e) {
  const auto n = static_cast<std::int32_t>(e.node.number);
  if (e.node.op == Op::TapMask) {
    e.mask_bits(0, host::ecx);
    e.as.mov(host::rax, field(offsetof(CallFrame, tapped_masks), 8));
    e.as.mov(host::byte[host::rax + n], host::cl);
  } else {
    e.as.mov(host::rax, field(offsetof(CallFrame, tapped_lanes), 8));
    e.as.vmovdqu(host::yword[host::rax + 32 * n], e.reg(0));
  }
}

void assign(const Emission& e) {
  const std::int64_t number = e.node.number;
  e.registers.preserve_variable(number, e.id);
  e.for_each_part([&](Part part) {
    if (const std::optional<Ymm>& home = e.output.homes[number][half_of(part)]) {
      e.registers.move_home(e.node.inputs[0], part, *home);
    } else {
      e.as.vmovdqa(slot_field(offsetof(CallFrame, variables), number, half_of(part)), e.reg(0, part));
    }
  });
}

void save(const Emission& e) {
  e.for_each_part([&](Part part) {
    e.as.vmovdqa(slot_field(offsetof(CallFrame, results), e.node.number, half_of(part)), e.reg(0, part));
  });
}

void emit_node(const Emission& e) {
  switch (e.node.op) {
    case Op::Leave: return leave(e);
    case Op::Exit: return request_exit(e);
    case Op::TapMask:
    case Op::TapLanes: return tap(e);
    case Op::Assign: return assign(e);
    case Op::Save: return save(e);
    default:
      if (e.node.is_packed() || e.node.op == Op::Extract) return emit_packed(e);
      return is_pure(e.node.op) ? emit_arithmetic(e) : emit_access(e);
  }
}

}  // namespace

void BlockEmitter::emit_until(NodeId end) {
  for (; next_ < end; ++next_) {
    const Node& node = graph_[next_];
    if (!node.live || is_free(node.op)) continue;
    set_guard(node.guard);
    emit_node({output_, registers_, graph_, next_});
    registers_.retire(next_);
  }
  set_guard(0);
}

void BlockEmitter::set_guard(LoopSet guard) {
  if (guard == guard_) return;
  if (guard_ != 0) {
    registers_.end_region();
    output_.as.L(*past_guard_);
  }
  guard_ = guard;
  if (guard == 0) return;
  output_.jump_unless_last(guard, past_guard_.emplace());
  registers_.begin_region();
}

}  // namespace vcop::emu::jit::x86
