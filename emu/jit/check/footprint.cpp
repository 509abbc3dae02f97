#include "emu/jit/check/footprint.hpp"

#include <algorithm>

#include "emu/jit/loop_strides.hpp"

namespace vcop::emu::jit {
namespace {

constexpr Range any_offset = Range::of_bits(61);

/// Of a table or bins: what the type of the load that sets V2 allows, if RND_SAT leaves that alone.
Range indices_of(const CommandRun& run, const MemoryOp& memory_op) {
  const isa::Command& command = *run.command;
  const isa::PReg round_sat = memory_op.kind == MemoryOp::Kind::Table
                                  ? command.find<isa::TableLoad>()->round_sat
                                  : command.find<isa::HistLoad>()->round_sat;
  const auto sets_indices = [](const isa::Statement& statement) {
    return (isa::registers_written(statement.instruction) & isa::set_of(isa::index_register)) != 0;
  };
  if (run.parameters[round_sat] != 0 || std::ranges::count_if(command.body, sets_indices) != 1) {
    return any_offset;
  }
  const auto* load = std::get_if<isa::Load>(&std::ranges::find_if(command.body, sets_indices)->instruction);
  return load != nullptr ? Range::of(load->type) : any_offset;
}

/// From the base plus the generator, or from the base of a stream.
Range offsets_of(const CommandRun& run, const MemoryOp& memory_op) {
  const int size = memory_op.element_size();
  switch (memory_op.kind) {
    case MemoryOp::Kind::Span: return memory_op.span(run.parameters);
    case MemoryOp::Kind::Scatter: break;
    case MemoryOp::Kind::Stream: {
      const auto iterations = std::min<std::uint64_t>(run.parameters.iterations(), std::uint64_t{1} << 50);
      return {0, static_cast<std::int64_t>(iterations) * isa::lane_count * size - 1};
    }
    case MemoryOp::Kind::Table:
    case MemoryOp::Kind::Bins: {
      const Range indices = indices_of(run, memory_op);
      if (indices == any_offset) break;
      const auto* lookup = run.command->find<isa::TableLoad>();
      const std::int64_t last = indices.hi + (lookup != nullptr ? lookup->points - 1 : 0);
      return {isa::table_offset(memory_op.tables, 0, indices.lo * size),
              isa::table_offset(memory_op.tables, memory_op.tables - 1, last * size) + size - 1};
    }
  }
  return any_offset;
}

}  // namespace

Range footprint_of(const CommandRun& run, const MemoryOp& memory_op) {
  const bool faults_outside_buffer = memory_op.buffer && !run.may_pass_bounds &&
                                     (memory_op.writes || memory_op.kind == MemoryOp::Kind::Table);
  const isa::Base base = isa::Base::decode(run.parameters.pair(memory_op.base));
  const isa::Address ring = base.address & -base.ring_bytes();
  const Range travel = memory_op.agen ? extent_of(run, memory_op.agen->number) : Range{};
  const Range reach = base.is_circular() ? Range{ring, ring + base.ring_bytes() - 1}
                                         : Range::only(base.address) + travel + offsets_of(run, memory_op);
  return faults_outside_buffer ? common(reach, *memory_op.buffer) : reach;
}

}  // namespace vcop::emu::jit
