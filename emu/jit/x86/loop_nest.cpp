// The loop nest:
//
//     entry:       load the state; go to the head of the loop that stepped last
//     row's head:  its inits and loads
//     packed loop: if there is one, as many passes of the row as it can take
//     body:        one pass; step the row, and go back to its head unless it has ended
//     outer loops: each steps, if it can, and runs its own head before it goes to the body
//     abandon:     return

#include "emu/jit/x86/loop_nest.hpp"

#include "emu/jit/ir/epilogue.hpp"
#include "emu/jit/x86/block_emitter.hpp"

namespace vcop::emu::jit::x86 {
namespace {

constexpr std::array<Reg64, 6> callee_saved{host::rbx, host::rbp, host::r12, host::r13, host::r14, host::r15};
constexpr std::array<Reg64, 9> pointer_registers{host::r8,  host::r9,  host::r10, host::r11, host::rbx,
                                                 host::r12, host::r13, host::r14, host::r15};
/// The other eight are what the most demanding node may lock at once.
constexpr int max_homes = 8;

/// Generators first, then the pointers of streams, and then the bases that the body uses.
void assign_pointers(Output& output) {
  const auto* next = pointer_registers.begin();
  for (const Addressing& memory_op : output.routine.memory_ops) {
    if (memory_op.agen && !output.agens[memory_op.agen->number])
      output.agens[memory_op.agen->number] = *next++;
  }
  for (std::size_t n = 0; n < output.routine.memory_ops.size() && next != pointer_registers.end(); ++n) {
    if (!output.routine.memory_ops[n].agen) output.pointers[n] = *next++;
  }
  for (const Node& node : output.routine.body.nodes) {
    if (!node.live || !accesses_memory(node.op) || node.target.absolute) continue;
    const Addressing& memory_op = output.routine.memory_ops[node.target.memory_op];
    std::optional<Reg64>& base = output.bases[node.target.memory_op];
    if (!base && memory_op.agen && memory_op.ring_mask == 0 && next != pointer_registers.end())
      base = *next++;
  }
}

/// Only what the body changes has a home, since the rest is as quick to read from the CallFrame.
void assign_homes(Output& output) {
  int taken = 0;
  for (const Node& node : output.routine.body.nodes) {
    const int halves = node.wide ? 2 : 1;
    if (node.op != Op::Assign || taken + halves > max_homes) continue;
    for (int half = 0; half < halves; ++half) {
      const int reg = 15 - taken++;
      output.homes[node.number][half] = Ymm(reg);
      output.reserved |= 1U << reg;
    }
  }
}

class LoopNest {
 public:
  explicit LoopNest(Output& output) : output_(output), as_(output.as), routine_(output.routine) {}

  std::size_t emit() {
    emit_row();
    for (int loop = routine_.row() - 1; loop >= 0; --loop) {
      if (routine_.has_loop(loop)) emit_outer_loop(loop);
    }
    emit_return();
    emit_head(CallFrame::first_level);
    as_.jmp(body_);
    // Last, because only now is the size of the stack known.
    const std::size_t entry = as_.getSize();
    emit_entry();
    output_.emit_appendix();
    return entry;
  }

 private:
  static Address budget() { return field(offsetof(CallFrame, budget), 8); }
  Label& head(int level) { return heads_[level - CallFrame::first_level]; }

  void emit_head(int level) {
    as_.L(head(level));
    BlockEmitter(output_, routine_.head(level)).emit_rest();
  }

  void step_agens(int loop) {
    for (int n = 0; n < isa::agen_count; ++n) {
      if (!output_.agens[n] || routine_.moves[n] >> loop == 0) continue;
      as_.add(*output_.agens[n], field(offsetof(CallFrame, steps) + 8 * (loop * isa::agen_count + n), 8));
    }
  }

  void emit_row() {
    const int row = routine_.row();
    // The code starts here, and so on a line of the host's cache.
    emit_head(row);
    as_.L(body_);
    Label pass;
    Label row_ended;
    if (routine_.packed) emit_packed_loop(*routine_.packed, row_ended);
    as_.L(pass);
    BlockEmitter block(output_, routine_.body);
    block.emit_until(routine_.can_exit_mid_row ? routine_.body.size() : start_of_epilogue(routine_.body));
    if (routine_.can_exit_mid_row) count_pass();
    step_agens(row);
    as_.inc(row_counter);
    as_.cmp(row_counter, last_field(row));
    as_.jle(routine_.packed ? pass : head(row));
    if (!routine_.can_exit_mid_row) {
      block.emit_rest();
      as_.L(row_ended);
      as_.sub(budget(), row_counter.cvt64());
      as_.jle(output_.abandon);
    }
    as_.xor_(row_counter, row_counter);
  }

  /// Sets `end` to the pass that the packed loop must stop before. It may take the row's last pass only if
  /// that has no guarded code, and if another row follows in this call, which will save the results.
  void find_packed_end(const PackedLoop& loop, const Reg32& end) {
    const auto outer_loops = static_cast<LoopSet>(routine_.loops & ~(1U << routine_.row()));
    as_.mov(end, last_field(routine_.row()));
    if (!loop.skips_guarded_code && outer_loops != 0) {
      Label whole_row;
      Label found;
      as_.lea(host::eax, host::ptr[end.cvt64() + 1]);
      as_.cmp(budget(), host::rax);
      as_.jle(found);
      output_.jump_unless_last(outer_loops, whole_row);
      as_.jmp(found);
      as_.L(whole_row);
      as_.inc(end);
      as_.L(found);
    }
    if (!loop.max_turns) return;
    as_.lea(host::eax, host::ptr[row_counter.cvt64() + *loop.max_turns * loop.passes]);
    as_.cmp(end, host::eax);
    as_.cmovg(end, host::eax);
  }

  /// It goes to `row_ended` if it leaves no pass for the ordinary body.
  void emit_packed_loop(const PackedLoop& loop, const Label& row_ended) {
    const Reg32 last_start = host::esi;  // only scatters and histograms use it, and they are never packed
    Label again;
    Label turn;
    Label done;
    as_.cmp(field(offsetof(CallFrame, may_pack), 4), 0);
    as_.je(done);
    as_.L(again);
    find_packed_end(loop, last_start);
    as_.sub(last_start, loop.passes);
    as_.cmp(row_counter, last_start);
    as_.jg(done);
    as_.mov(field(offsetof(CallFrame, has_packed), 4), 1);
    BlockEmitter(output_, loop.entry).emit_rest();
    as_.align(32);
    as_.L(turn);
    BlockEmitter(output_, loop.body).emit_rest();
    for (int n = 0; n < isa::agen_count; ++n) {
      if (output_.agens[n] && loop.strides[n] != 0) as_.add(*output_.agens[n], loop.strides[n] * loop.passes);
    }
    as_.add(row_counter, loop.passes);
    as_.cmp(row_counter, last_start);
    as_.jle(turn);
    BlockEmitter(output_, loop.exit).emit_rest();
    if (loop.max_turns) as_.jmp(again);
    as_.L(done);
    as_.cmp(row_counter, last_field(routine_.row()));
    as_.jg(row_ended);
  }

  void count_pass() {
    if (routine_.tapped_masks != 0)
      as_.add(field(offsetof(CallFrame, tapped_masks), 8), routine_.tapped_masks);
    if (routine_.tapped_lanes != 0) {
      as_.add(field(offsetof(CallFrame, tapped_lanes), 8), 32 * routine_.tapped_lanes);
    }
    as_.sub(budget(), 1);
    as_.jle(output_.abandon);
    if (!routine_.exits) return;
    as_.cmp(field(offsetof(CallFrame, exit), 4), 0);
    as_.jne(output_.abandon);
  }

  void emit_outer_loop(int loop) {
    Label ended;
    as_.mov(host::eax, counter_field(loop));
    as_.cmp(host::eax, last_field(loop));
    as_.jge(ended);
    as_.inc(host::eax);
    as_.mov(counter_field(loop), host::eax);
    step_agens(loop);
    emit_head(loop);
    as_.jmp(body_);
    as_.L(ended);
    as_.mov(counter_field(loop), 0);
  }

  void emit_return() {
    as_.L(output_.abandon);
    for (int n = 0; n < max_memory_ops; ++n) {
      if (output_.pointers[n])
        as_.mov(memory_op_field(n, offsetof(MemoryOpFields, pointer)), *output_.pointers[n]);
    }
    as_.mov(host::rsp, field(offsetof(CallFrame, stack), 8));
    for (std::size_t n = callee_saved.size(); n > 0; --n) as_.pop(callee_saved[n - 1]);
    as_.vzeroupper();
    as_.ret();
  }

  void emit_entry() {
    for (const Reg64& reg : callee_saved) as_.push(reg);
    as_.mov(field(offsetof(CallFrame, stack), 8), host::rsp);
    as_.sub(host::rsp, 32 * output_.spill_slots);
    as_.and_(host::rsp, -32);
    load_state();
    for (int loop = 0; loop < isa::loop_count && !routine_.at_first_iteration; ++loop) {
      if (!routine_.has_loop(loop)) continue;
      as_.cmp(field(offsetof(CallFrame, level), 4), loop);
      as_.je(head(loop));
    }
    as_.jmp(head(CallFrame::first_level));
  }

  void load_state() {
    as_.mov(row_counter, counter_field(routine_.row()));
    // The end of a row takes all of it from the budget, even if it began before this call.
    if (!routine_.can_exit_mid_row) as_.add(budget(), row_counter.cvt64());
    for (int n = 0; n < isa::agen_count; ++n) {
      if (output_.agens[n]) as_.mov(*output_.agens[n], field(offsetof(CallFrame, agens) + 8 * n, 8));
    }
    for (int n = 0; n < max_memory_ops; ++n) {
      if (output_.bases[n]) as_.mov(*output_.bases[n], memory_op_field(n, offsetof(MemoryOpFields, base)));
      if (output_.pointers[n])
        as_.mov(*output_.pointers[n], memory_op_field(n, offsetof(MemoryOpFields, pointer)));
    }
    for (int n = 0; n < isa::vector_count; ++n) {
      for (const int half : {0, 1}) {
        const std::optional<Ymm>& home = output_.homes[n][half];
        if (home) as_.vmovdqa(*home, slot_field(offsetof(CallFrame, variables), n, half));
      }
    }
  }

  Output& output_;
  Assembler& as_;
  const Routine& routine_;
  std::array<Label, isa::loop_count + 1> heads_;
  Label body_;
};

}  // namespace

std::size_t emit_loop_nest(Output& output) {
  assign_pointers(output);
  assign_homes(output);
  return LoopNest(output).emit();
}

}  // namespace vcop::emu::jit::x86
