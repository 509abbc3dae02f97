// The loop nest:
//
//     entry:       load the state; go to the head of the loop that stepped last
//     row's head:  its inits and loads
//     packed loop: if there is one, as many passes of the row as it can take
//     lean loop:   or else, if the body has guarded code, all passes but the last without that
//     body:        one pass; step the row, and go back to its head unless it has ended
//     outer loops: each steps, if it can, and runs its own head before it goes to the next row
//     next row:    if there are packed rows, as many as they can take; go to the body
//     abandon:     return

#include "emu/jit/x86/loop_nest.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "emu/jit/ir/epilogue.hpp"
#include "emu/jit/x86/block_emitter.hpp"
#include "emu/jit/x86/packed_loops.hpp"

namespace vcop::emu::jit::x86 {
namespace {

constexpr std::array<Reg64, 6> callee_saved{host::rbx, host::rbp, host::r12, host::r13, host::r14, host::r15};
constexpr std::array<Reg64, 9> pointer_registers{host::r8,  host::r9,  host::r10, host::r11, host::rbx,
                                                 host::r12, host::r13, host::r14, host::r15};
/// The other eight are what the most demanding node may lock at once.
constexpr int max_homes = 8;
constexpr int usual_temporaries = 2;

/// Generators first, then the pointers of streams, the bases that the body uses, and what steps the row.
void assign_general_registers(Output& output) {
  const Routine& routine = output.routine;
  const auto* next = pointer_registers.begin();
  const auto take = [&] { return next == pointer_registers.end() ? std::nullopt : std::optional(*next++); };
  for (const Addressing& memory_op : routine.memory_ops) {
    if (memory_op.agen && !output.agens[memory_op.agen->number])
      output.agens[memory_op.agen->number] = take();
  }
  for (std::size_t n = 0; n < routine.memory_ops.size(); ++n) {
    if (!routine.memory_ops[n].agen) output.pointers[n] = take();
  }
  for (const Node& node : routine.body.nodes) {
    if (!node.live || !accesses_memory(node.op) || node.target.absolute) continue;
    const Addressing& memory_op = routine.memory_ops[node.target.memory_op];
    std::optional<Reg64>& base = output.bases[node.target.memory_op];
    if (!base && memory_op.agen && memory_op.ring_mask == 0) base = take();
  }
  output.last_pass = take();
  for (int n = 0; n < isa::agen_count; ++n) {
    if (output.agens[n] && routine.moves[n] >> routine.row() != 0) output.row_steps[n] = take();
  }
}

Address step_field(int loop, int agen) {
  return field(offsetof(CallFrame, steps) + 8 * (loop * isa::agen_count + agen), 8);
}

/// The most registers that the values of a graph need at once, its free nodes aside.
int peak_pressure(const Graph& graph) {
  std::vector<bool> is_live(graph.nodes.size());
  const auto width = [&](NodeId id) { return is_free(graph[id].op) ? 0 : graph[id].wide ? 2 : 1; };
  int live = 0;
  int peak = 0;
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    if (!graph[id].live) continue;
    if (is_live[id]) live -= width(id);
    for (const NodeId input : graph[id].inputs) {
      if (input == no_node || is_live[input]) continue;
      is_live[input] = true;
      live += width(input);
    }
    peak = std::max(peak, live);
  }
  return peak;
}

/// Gives homes to the variables of the body's nodes of one kind, while there are no more than `limit` in all.
void assign_homes(Output& output, Op op, int limit) {
  for (const Node& node : output.routine.body.nodes) {
    const int halves = node.wide ? 2 : 1;
    if (!node.live || node.op != op || output.homes[node.number][0] ||
        std::popcount(output.reserved) + halves > limit)
      continue;
    for (int half = 0; half < halves; ++half) {
      const int reg = vector_registers - 1 - std::popcount(output.reserved);
      output.homes[node.number][half] = Ymm(reg);
      output.reserved |= 1U << reg;
    }
  }
}

/// What the body changes comes first. What it only reads is nearly as quick to have from the CallFrame, and
/// so gets only registers that would lie idle.
void assign_homes(Output& output) {
  const Routine& routine = output.routine;
  assign_homes(output, Op::Assign, max_homes);
  if (routine.packed_loop || routine.packed_rows) return;
  assign_homes(output, Op::Variable,
               std::min(max_homes, vector_registers - usual_temporaries - peak_pressure(routine.body)));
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
    if (routine_.packed_rows) {
      as_.L(next_row_);
      emit_packed_rows(output_, *routine_.packed_rows, body_);
    }
    as_.jmp(body_);
    // Last, because only now is the size of the stack known.
    const std::size_t entry = as_.getSize();
    emit_entry();
    output_.emit_appendix();
    return entry;
  }

 private:
  Label& head(int level) { return heads_[level - CallFrame::first_level]; }

  void emit_head(int level) {
    as_.L(head(level));
    BlockEmitter(output_, routine_.head(level)).emit_rest();
  }

  void step_agens(int loop) {
    for (int n = 0; n < isa::agen_count; ++n) {
      if (!output_.agens[n] || routine_.moves[n] >> loop == 0) continue;
      if (loop == routine_.row() && output_.row_steps[n]) {
        as_.add(*output_.agens[n], *output_.row_steps[n]);
      } else {
        as_.add(*output_.agens[n], step_field(loop, n));
      }
    }
  }

  void emit_row() {
    const int row = routine_.row();
    // The code starts here, and so on a line of the host's cache.
    emit_head(row);
    as_.L(body_);
    Label pass;
    Label row_ended;
    if (routine_.packed_loop) emit_packed_loop(output_, *routine_.packed_loop, row_ended);
    if (!routine_.packed_loop) emit_lean_loop();
    as_.L(pass);
    BlockEmitter block(output_, routine_.body);
    block.emit_until(routine_.can_exit_mid_row ? routine_.body.size() : start_of_epilogue(routine_.body));
    if (routine_.can_exit_mid_row) count_pass();
    step_agens(row);
    as_.inc(row_counter);
    as_.cmp(row_counter, output_.last(row));
    as_.jle(routine_.packed_loop ? pass : head(row));
    if (!routine_.can_exit_mid_row) {
      block.emit_rest();
      as_.L(row_ended);
      as_.sub(budget_field(), row_counter.cvt64());
      as_.jle(output_.abandon);
    }
    as_.xor_(row_counter, row_counter);
  }

  /// Guarded code runs only in the last pass of a row, and the others are quicker without it.
  void emit_lean_loop() {
    const int row = routine_.row();
    if (routine_.can_exit_mid_row || std::ranges::any_of(routine_.head(row).nodes, &Node::live)) return;
    const std::optional<Graph> lean = without_row_end(routine_.body);
    if (!lean) return;
    Label turn;
    Label done;
    as_.cmp(row_counter, output_.last(row));
    as_.jge(done);
    as_.L(turn);
    BlockEmitter(output_, *lean).emit_rest();
    step_agens(row);
    as_.inc(row_counter);
    as_.cmp(row_counter, output_.last(row));
    as_.jl(turn);
    as_.L(done);
  }

  void count_pass() {
    if (routine_.tapped_masks != 0)
      as_.add(field(offsetof(CallFrame, tapped_masks), 8), routine_.tapped_masks);
    if (routine_.tapped_lanes != 0) {
      as_.add(field(offsetof(CallFrame, tapped_lanes), 8), 32 * routine_.tapped_lanes);
    }
    as_.sub(budget_field(), 1);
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
    as_.jmp(routine_.packed_rows ? next_row_ : body_);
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
    if (!routine_.can_exit_mid_row) as_.add(budget_field(), row_counter.cvt64());
    for (int n = 0; n < isa::agen_count; ++n) {
      if (output_.agens[n]) as_.mov(*output_.agens[n], field(offsetof(CallFrame, agens) + 8 * n, 8));
      if (output_.row_steps[n]) as_.mov(*output_.row_steps[n], step_field(routine_.row(), n));
    }
    if (output_.last_pass) as_.mov(output_.last_pass->cvt32(), last_field(routine_.row()));
    for (int n = 0; n < max_memory_ops; ++n) {
      if (output_.bases[n]) as_.mov(*output_.bases[n], memory_op_field(n, offsetof(MemoryOpFields, base)));
      if (output_.has_fixed_address(n))
        as_.add(*output_.bases[n], *output_.agens[routine_.memory_ops[n].agen->number]);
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
  Label next_row_;
};

}  // namespace

std::size_t emit_loop_nest(Output& output) {
  assign_general_registers(output);
  assign_homes(output);
  return LoopNest(output).emit();
}

}  // namespace vcop::emu::jit::x86
