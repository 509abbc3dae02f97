#include "emu/jit/call.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "emu/jit/loop_strides.hpp"
#include "emu/jit/pack/preconditions.hpp"

namespace vcop::emu::jit {
namespace {

template <class Visit>
void for_each_in(isa::VRegSet set, Visit visit) {
  for (unsigned left = set; left != 0; left &= left - 1) visit(std::countr_zero(left));
}

void put_loops(CallFrame& frame, const CommandRun& run, LoopSet loops) {
  frame.agens = run.agens;
  frame.level = last_level(run);
  for (int loop = 0; loop < isa::loop_count; ++loop) frame.last[loop] = run.parameters.trips(loop) - 1;
  const int row = static_cast<int>(std::bit_width(loops)) - 1;
  for (int n = 0; n < isa::agen_count; ++n) {
    const auto& increments = run.increments[n];
    std::int64_t pass = 0;
    for (int loop = isa::loop_count - 1; loop > row; --loop) {
      pass += (pass + increments[loop]) * frame.last[loop];
    }
    frame.steps[row][n] = pass + increments[row];
    for (int loop = 0; loop < row; ++loop) frame.steps[loop][n] = increments[loop] - increments[row];
  }
}

void put_segments(CallFrame& frame, const Memory& memory) {
  frame.segments = {};
  const auto held = [](const Segment& segment) { return segment.first != segment.end; };
  for (const isa::RegionInfo& region : isa::regions) {
    const SafeRange safe_range = safe_range_around(memory, region.start);
    const auto first = static_cast<std::int32_t>(safe_range.addresses.lo);
    if (safe_range.is_empty() || std::ranges::count(frame.segments, first, &Segment::first) != 0) continue;
    *std::ranges::find_if_not(frame.segments, held) = {
        first, static_cast<std::int32_t>(safe_range.addresses.hi + 1), safe_range.physical_of(0)};
  }
}

void put_slack(MemoryOpFields& fields, const MemoryOp& memory_op) {
  const std::array bounds{memory_op.buffer->lo, memory_op.data->lo, memory_op.data->hi + 1,
                          memory_op.buffer->hi + 1};
  std::ranges::copy(bounds, fields.slack.begin());
}

void put_memory_ops(CallFrame& frame, const Context& context, const CommandSummary& summary,
                    const Plan& plan) {
  const auto memory = reinterpret_cast<std::uintptr_t>(context.machine.memory.bytes().data());
  for (std::size_t n = 0; n < summary.memory_ops.size(); ++n) {
    const auto& [base, safe_range, touched] = plan.memory_ops[n];
    const std::uintptr_t origin = memory + safe_range.physical_start - safe_range.addresses.lo;
    frame.memory_ops[n] = {
        .origin = origin,
        .base = origin + (base.is_circular() ? base.address & -base.ring_bytes() : base.address),
        .address = base.address,
        .pointer = context.run.pointers[summary.memory_ops[n].statement],
        .first = static_cast<std::int32_t>(safe_range.addresses.lo),
        .end = static_cast<std::int32_t>(safe_range.addresses.hi + 1),
        .to_physical = safe_range.physical_of(0)};
    if (plan.key.memory_ops[n].has_slack) put_slack(frame.memory_ops[n], summary.memory_ops[n]);
    if (plan.key.memory_ops[n].unconfined) put_segments(frame, context.machine.memory);
  }
}

/// Staged COLLATs touch different bytes of memory, so its size holds them all, with a vector to spare for
/// each.
void put_staging(CallFrame& frame, Workspace& workspace, const Plan& plan, std::size_t memory_ops) {
  constexpr int spare = 2 * isa::line_bytes;
  std::int64_t used = 0;
  for (std::size_t n = 0; n < memory_ops; ++n) {
    if (!plan.key.memory_ops[n].staged) continue;
    workspace.staging.resize(Memory::size + isa::max_stores * spare);
    MemoryOpFields& memory_op = frame.memory_ops[n];
    memory_op.staging = reinterpret_cast<std::uintptr_t>(&workspace.staging[used]) - memory_op.pointer;
    used += plan.memory_ops[n].touched.hi + 1 - plan.memory_ops[n].touched.lo + spare;
  }
}

void take_pointers(const CallFrame& frame, const Workspace& workspace, const Context& context,
                   const CommandSummary& summary, const Plan& plan) {
  for (std::size_t n = 0; n < summary.memory_ops.size(); ++n) {
    const MemoryOpFields& memory_op = frame.memory_ops[n];
    const isa::Address before =
        std::exchange(context.run.pointers[summary.memory_ops[n].statement], memory_op.pointer);
    if (!plan.key.memory_ops[n].staged || memory_op.pointer == before) continue;
    const std::size_t place =
        memory_op.staging + before - reinterpret_cast<std::uintptr_t>(workspace.staging.data());
    context.machine.memory.write(plan.memory_ops[n].safe_range.physical_of(memory_op.address + before),
                                 std::span(workspace.staging).subspan(place, memory_op.pointer - before));
  }
}

}  // namespace

void Call::prepare(const CompiledCommand& compiled, const CommandSummary& summary, const Plan& plan,
                   const Context& context, Workspace& workspace) {
  compiled_ = &compiled;
  summary_ = &summary;
  plan_ = &plan;
  may_pack_ =
      compiled.packing() && Preconditions(context, summary.memory_ops, plan).allow(*compiled.packing());
  std::copy_n(context.run.parameters.values.begin(), isa::parameter_count, frame_.parameters.begin());
  put_loops(frame_, context.run, compiled.linkage().loops);
  put_memory_ops(frame_, context, summary, plan);
  if (summary.has_streams) put_staging(frame_, workspace, plan, summary.memory_ops.size());
}

std::uint64_t Call::make(const Context& context, std::uint64_t budget, Workspace& workspace) {
  const Linkage& linkage = compiled_->linkage();
  CommandRun& run = context.run;
  auto& vectors = context.machine.vectors;
  CallFrame& frame = frame_;
  const auto passes = static_cast<std::int64_t>((budget - 1) / linkage.iterations_per_pass + 1);
  const bool packs = may_pack_ && (!compiled_->packing()->lookup ||
                                   Preconditions(context, summary_->memory_ops, *plan_)
                                       .copy_table(*compiled_->packing()->lookup, frame.table));
  frame.counters = run.counters;
  frame.budget = passes;
  frame.exit = 0;
  frame.may_pack = packs ? 1 : 0;
  frame.has_packed = 0;
  frame.tapped_masks = workspace.tapped_masks.data();
  frame.tapped_lanes = workspace.tapped_lanes.data();
  for_each_in(linkage.inputs,
              [&](int n) { frame.variables[n] = Slot::of(vectors[n], (linkage.wide_inputs >> n & 1) != 0); });

  compiled_->code()(frame);

  const auto iterations = static_cast<std::uint64_t>(passes - frame.budget) * linkage.iterations_per_pass;
  if (iterations == 0) return 0;
  for_each_in(linkage.results,
              [&](int n) { vectors[n] = frame.results[n].lanes((linkage.wide_results >> n & 1) != 0); });
  if (summary_->has_streams) take_pointers(frame, workspace, context, *summary_, *plan_);
  const bool ends_repeats = (frame.exit >> static_cast<int>(isa::ExitScope::Repeat) & 1) != 0;
  if (frame.exit != 0) run.exit = ends_repeats ? isa::ExitScope::Repeat : isa::ExitScope::Loop;
  skip_iterations(run, iterations - 1);
  run.end_iteration();
  return iterations;
}

}  // namespace vcop::emu::jit
