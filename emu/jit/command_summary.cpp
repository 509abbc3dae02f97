#include "emu/jit/command_summary.hpp"

#include <algorithm>

#include "isa/table.hpp"

namespace vcop::emu::jit {
namespace {

/// The most loads and operations in an unrolled body.
constexpr int unrolled_instructions = 80;

void add_words(const isa::Instruction& instruction, std::vector<isa::PReg>& words) {
  std::visit(isa::Overloaded{
                 [&](const isa::Load& load) {
                   if (load.distribution != isa::LoadDistribution::Cust) return;
                   words.insert(words.end(), {load.pattern, load.pattern.next()});
                 },
                 [&](const isa::Operation& operation) {
                   if (isa::info(operation.opcode).multiplies()) words.push_back(operation.scale);
                 },
                 [&](const auto& other) {
                   if constexpr (requires { other.round_sat; }) words.push_back(other.round_sat);
                 },
             },
             instruction);
}

}  // namespace

CommandSummary::CommandSummary(const isa::Program& program, const isa::Command& command)
    : memory_ops(memory_ops_of(program, command)),
      has_streams(std::ranges::count(memory_ops, MemoryOp::Kind::Stream, &MemoryOp::kind) != 0) {
  int work = 0;
  for (const isa::Statement& statement : command.body) {
    add_words(statement.instruction, words);
    const isa::Stage stage = isa::stage_of(statement.instruction);
    if (stage == isa::Stage::Load || stage == isa::Stage::Operate) ++work;
  }
  if (command.kind != isa::CommandKind::Hist && !command.can_exit_early()) {
    max_unrolled = unrolled_instructions / std::max(work, 2);
  }
  for (const isa::Column& column : command.columns) {
    const auto parameter = column.slot % command.block_size();
    if (parameter < isa::loop_count) tiled_loops |= 1U << parameter;
  }
}

}  // namespace vcop::emu::jit
