#include "emu/jit/lower/iteration.hpp"

#include "emu/jit/lower/checks.hpp"
#include "emu/jit/lower/instructions.hpp"

namespace vcop::emu::jit {
namespace {

/// The loops after whose steps an init or a load happens. Both also happen in the first iteration.
LoopSet triggers(const Lowering& lowering, const isa::Instruction& instruction) {
  if (const auto* load = std::get_if<isa::Load>(&instruction))
    return lowering.request.key.moves[load->agen.number];
  return (1U << isa::first_loop_tested(std::get<isa::Init>(instruction).when)) - 1;
}

/// Calls `visit(instruction, memory_op)` for each instruction of a kind.
template <class Kind, class Visit>
void for_each_memory_op(const Lowering& lowering, Visit visit) {
  for (int memory_op = 0; memory_op < std::ssize(lowering.request.memory_ops); ++memory_op) {
    const isa::Statement& statement =
        lowering.request.command.body[lowering.request.memory_ops[memory_op].statement];
    if (const auto* instruction = std::get_if<Kind>(&statement.instruction)) visit(*instruction, memory_op);
  }
}

/// The inits and loads for whose triggers `happens` is true.
template <class Happens>
void lower_setup(Lowering& lowering, Happens happens) {
  for (const isa::Statement& statement : lowering.request.command.body) {
    const auto* init = std::get_if<isa::Init>(&statement.instruction);
    if (init == nullptr || !happens(triggers(lowering, *init))) continue;
    const std::optional<int> loop = init->counter();
    lowering.write(init->target,
                   loop ? lowering.counter(*loop) : lowering.parameter(init->source, init->type));
  }
  for_each_memory_op<isa::Load>(lowering, [&](const isa::Load& load, int memory_op) {
    if (happens(triggers(lowering, load))) lower_load(lowering, load, memory_op);
  });
}

/// All of an iteration that follows its plain loads. Whatever may leave comes before the first effect.
void lower_work(Lowering& lowering) {
  if (lowering.request.command.kind == isa::CommandKind::Hist) {
    return for_each_memory_op<isa::HistLoad>(
        lowering, [&](const auto& load, int memory_op) { lower_histogram(lowering, load, memory_op); });
  }
  for_each_memory_op<isa::TableLoad>(
      lowering, [&](const auto& load, int memory_op) { lower_lookup(lowering, load, memory_op); });
  for_each_memory_op<isa::ExpandLoad>(
      lowering, [&](const auto& /*load*/, int memory_op) { lower_expansion(lowering, memory_op); });
  const std::vector<isa::Statement>& body = lowering.request.command.body;
  for (std::size_t n = 0; n < body.size(); ++n) {
    if (std::holds_alternative<isa::Operation>(body[n].instruction)) lower_checked_operation(lowering, n);
  }
  for_each_memory_op<isa::Store>(
      lowering, [&](const auto& store, int memory_op) { check_store(lowering, store, memory_op); });

  for_each_memory_op<isa::ExpandLoad>(
      lowering, [&](const auto& /*load*/, int memory_op) { finish_expansion(lowering, memory_op); });
  for_each_memory_op<isa::Store>(
      lowering, [&](const auto& store, int memory_op) { make_store(lowering, store, memory_op); });
  for (std::size_t scope = 0; scope < lowering.exits.size(); ++scope) {
    if (lowering.exits[scope]) lowering.build.effect(Op::Exit, {lowering.exits[scope]}, 1 << scope);
  }
}

}  // namespace

void lower_head(Lowering& lowering, int level) {
  lower_setup(lowering, [&](LoopSet loops) {
    const bool after_every_step = (loops & lowering.loops()) == lowering.loops();
    return !after_every_step && (level == CallFrame::first_level || (loops >> level & 1) != 0);
  });
}

void lower_body(Lowering& lowering) {
  lower_setup(lowering, [&](LoopSet loops) { return (loops & lowering.loops()) == lowering.loops(); });
  lower_work(lowering);
  while (const std::optional<int> level = lowering.step()) {
    lower_setup(lowering, [&](LoopSet loops) { return (loops >> *level & 1) != 0; });
    lower_work(lowering);
  }
}

}  // namespace vcop::emu::jit
