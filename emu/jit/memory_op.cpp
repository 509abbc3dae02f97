#include "emu/jit/memory_op.hpp"

#include "emu/used_lanes.hpp"

namespace vcop::emu::jit {
namespace {

void describe(MemoryOp& memory_op, const isa::Load& load, int lanes) {
  const isa::LoadDistributionInfo& row = info(load.distribution);
  memory_op.elements = isa::elements_covered(row.pattern, row.registers).count();
  const int used = isa::elements_covered(row.pattern, row.registers, lanes).count();
  memory_op.unused_bytes = (memory_op.elements - used) * memory_op.element_size();
  if (load.distribution == isa::LoadDistribution::Cust) memory_op.pattern = load.pattern;
}

void describe(MemoryOp& memory_op, const isa::Store& store, int lanes) {
  const isa::StoreDistributionInfo& row = info(store.distribution);
  memory_op.writes = true;
  memory_op.is_parallel = store.distribution == isa::StoreDistribution::Pdda;
  switch (row.layout) {
    case isa::Layout::Consecutive:
      memory_op.elements = isa::elements_covered(row.pattern, row.registers, lanes).count();
      break;
    case isa::Layout::Banked:
    case isa::Layout::Indexed: memory_op.kind = MemoryOp::Kind::Scatter; break;
    case isa::Layout::Packed: memory_op.kind = MemoryOp::Kind::Stream; break;
  }
}

void confine(MemoryOp& memory_op, const isa::Buffer& buffer) {
  memory_op.buffer = Range{buffer.reserved_begin(), buffer.reserved_end() - 1};
  if (buffer.slack != isa::Slack{}) memory_op.data = Range{buffer.address, buffer.end() - 1};
  if (memory_op.tables == 0 || buffer.tables != memory_op.tables || buffer.slack != isa::Slack{}) return;
  const int column = isa::line_bytes / memory_op.tables;
  const int filled = static_cast<int>(buffer.pitch() % column);
  if (filled == 0) return;
  memory_op.buffer->hi -= column - filled;
  if (memory_op.tables > 1) memory_op.last_line_bytes = filled;
}

}  // namespace

Range MemoryOp::span(const isa::Parameters& parameters) const {
  const isa::ElementRange covered =
      pattern ? isa::elements_covered(parameters.pair(*pattern), 1) : isa::ElementRange{0, elements - 1};
  return {covered.first * element_size(), (covered.last + 1) * element_size() - 1};
}

std::vector<MemoryOp> memory_ops_of(const isa::Program& program, const isa::Command& command) {
  std::vector<MemoryOp> memory_ops;
  for (std::size_t n = 0; n < command.body.size(); ++n) {
    const isa::Statement& statement = command.body[n];
    const std::optional<isa::MemoryOperand> operand = isa::memory_operand(statement.instruction);
    if (!operand || std::holds_alternative<isa::HistStore>(statement.instruction)) continue;
    MemoryOp memory_op{.statement = n, .type = operand->type, .base = operand->base, .agen = operand->agen};
    std::visit(isa::Overloaded{
                   [&](const isa::Load& load) { describe(memory_op, load, used_lanes(command)); },
                   [&](const isa::Store& store) { describe(memory_op, store, command.stored_lanes()); },
                   [&](const isa::TableLoad& load) {
                     memory_op.kind = MemoryOp::Kind::Table;
                     memory_op.tables = load.tables;
                   },
                   [&](const isa::HistLoad& load) {
                     memory_op.kind = MemoryOp::Kind::Bins;
                     memory_op.tables = load.tables;
                     memory_op.writes = true;
                   },
                   [&](const auto& /*expand*/) { memory_op.kind = MemoryOp::Kind::Stream; },
               },
               statement.instruction);
    if (statement.buffer) confine(memory_op, program[*statement.buffer]);
    memory_ops.push_back(memory_op);
  }
  return memory_ops;
}

}  // namespace vcop::emu::jit
