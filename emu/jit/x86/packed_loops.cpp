#include "emu/jit/x86/packed_loops.hpp"

#include "emu/jit/x86/block_emitter.hpp"

namespace vcop::emu::jit::x86 {
namespace {

/// Only scatters and histograms use this register, and they are never packed.
constexpr Reg32 loop_bound = host::esi;

void emit_graph(Output& output, const Graph& graph) { BlockEmitter(output, graph).emit_rest(); }

void jump_unless_allowed(Assembler& as, const Label& target) {
  as.cmp(field(offsetof(CallFrame, may_pack), 4), 0);
  as.je(target);
}

void note_packed(Assembler& as) { as.mov(field(offsetof(CallFrame, has_packed), 4), 1); }

void move_agens(Output& output, const LoopStrides& strides, std::int64_t times) {
  for (int n = 0; n < isa::agen_count; ++n) {
    if (output.agens[n] && strides[n] != 0)
      output.as.add(*output.agens[n], static_cast<std::int32_t>(strides[n] * times));
  }
}

/// Sets `loop_bound` to the pass that the packed loop must stop before. It may take the row's last pass only
/// if that has no guarded code, and if another row follows in this call, which will save the results.
void find_end(Output& output, const PackedLoop& loop) {
  Assembler& as = output.as;
  const int row = output.routine.row();
  const auto outer_loops = static_cast<LoopSet>(output.routine.loops & ~(1U << row));
  as.mov(loop_bound, output.last(row));
  if (!loop.skips_guarded_code && outer_loops != 0) {
    Label whole_row;
    Label found;
    as.lea(host::eax, host::ptr[loop_bound.cvt64() + 1]);
    as.cmp(budget_field(), host::rax);
    as.jle(found);
    output.jump_unless_last(outer_loops, whole_row);
    as.jmp(found);
    as.L(whole_row);
    as.inc(loop_bound);
    as.L(found);
  }
  if (!loop.max_turns) return;
  as.lea(host::eax, host::ptr[row_counter.cvt64() + *loop.max_turns * loop.passes]);
  as.cmp(loop_bound, host::eax);
  as.cmovg(loop_bound, host::eax);
}

/// A *group* is the rows that run together. Throughout, `loop_bound` is the number of a row's last pass.
class RowGroups {
 public:
  RowGroups(Output& output, const PackedRows& rows) : output_(output), as_(output.as), rows_(rows) {}

  void emit(const Label& pass) {
    Label group;
    Label leave;
    Label cannot;
    jump_unless_allowed(as_, cannot);
    as_.mov(loop_bound, output_.last(output_.routine.row()));
    jump_unless_rows_follow(rows_.passes - 1, cannot);
    note_packed(as_);
    emit_graph(output_, rows_.entry);

    as_.L(group);
    start_group();
    run_group();
    step_rows(rows_.passes - 1);
    as_.xor_(row_counter, row_counter);
    jump_unless_rows_follow(rows_.passes, leave);
    step_rows(1);
    as_.jmp(group);

    as_.L(leave);
    emit_graph(output_, output_.routine.head(rows_.loop));
    emit_graph(output_, rows_.exit);
    as_.mov(row_counter, loop_bound);
    move_along(loop_bound, 1);
    as_.jmp(pass);
    as_.L(cannot);
  }

 private:
  void start_group() {
    emit_graph(output_, rows_.head);
    if (rows_.handover.nodes.empty()) return;
    move_along(loop_bound, 1);
    emit_graph(output_, rows_.handover);
    move_along(loop_bound, -1);
  }

  /// It leaves the generators where it found them.
  void run_group() {
    Label turn;
    Label ended;
    as_.align(32);
    as_.L(turn);
    emit_graph(output_, rows_.body);
    move_agens(output_, rows_.along, 1);
    as_.inc(row_counter);
    as_.cmp(row_counter, loop_bound);
    as_.jl(turn);
    as_.jg(ended);
    emit_graph(output_, rows_.keep);
    as_.jmp(turn);
    as_.L(ended);
    move_along(row_counter, -1);
  }

  void move_along(const Reg32& passes, std::int64_t sign) {
    for (int n = 0; n < isa::agen_count; ++n) {
      if (!output_.agens[n] || rows_.along[n] == 0) continue;
      as_.imul(host::rax, passes.cvt64(), static_cast<std::int32_t>(sign * rows_.along[n]));
      as_.add(*output_.agens[n], host::rax);
    }
  }

  /// Sets rax to the passes in that many rows.
  void count_passes(int rows) {
    as_.lea(host::eax, host::ptr[loop_bound.cvt64() + 1]);
    as_.imul(host::eax, host::eax, rows);
  }

  void step_rows(int count) {
    move_agens(output_, rows_.across, count);
    as_.add(counter_field(rows_.loop), count);
    count_passes(count);
    as_.sub(budget_field(), host::rax);
  }

  /// Jumps unless both the loop and the budget have that many rows after the present one.
  void jump_unless_rows_follow(int count, const Label& target) {
    as_.mov(host::eax, counter_field(rows_.loop));
    as_.add(host::eax, count);
    as_.cmp(host::eax, output_.last(rows_.loop));
    as_.jg(target);
    count_passes(count);
    as_.cmp(budget_field(), host::rax);
    as_.jle(target);
  }

  Output& output_;
  Assembler& as_;
  const PackedRows& rows_;
};

}  // namespace

void emit_packed_loop(Output& output, const PackedLoop& loop, const Label& row_ended) {
  Assembler& as = output.as;
  Label again;
  Label turn;
  Label done;
  jump_unless_allowed(as, done);
  as.L(again);
  find_end(output, loop);
  as.sub(loop_bound, loop.passes);
  as.cmp(row_counter, loop_bound);
  as.jg(done);
  note_packed(as);
  emit_graph(output, loop.entry);
  as.align(32);
  as.L(turn);
  emit_graph(output, loop.body);
  move_agens(output, loop.strides, loop.passes);
  as.add(row_counter, loop.passes);
  as.cmp(row_counter, loop_bound);
  as.jle(turn);
  emit_graph(output, loop.exit);
  if (loop.max_turns) as.jmp(again);
  as.L(done);
  as.cmp(row_counter, output.last(output.routine.row()));
  as.jg(row_ended);
}

void emit_packed_rows(Output& output, const PackedRows& rows, const Label& pass) {
  RowGroups(output, rows).emit(pass);
}

}  // namespace vcop::emu::jit::x86
