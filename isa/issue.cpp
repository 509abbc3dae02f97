#include "isa/issue.hpp"

#include <utility>

#include "isa/table.hpp"

namespace vcop::isa {
namespace {

/// The results that are not ready in the cycle after their operations issue. No delay is longer than one
/// cycle, so a slot's stalls depend only on the slot before it.
struct Delayed {
  VRegSet all = 0;
  VRegSet accumulated = 0;

  void add(const Operation& operation) {
    const OperationInfo& row = info(operation.opcode);
    if (row.delay == 0) return;
    all |= registers_written(operation);
    if (row.accumulates()) accumulated |= registers_written(operation);
  }

  bool stalls(const Operation& operation) const {
    const OperationInfo& row = info(operation.opcode);
    for (std::size_t n = 0; n < row.roles.size(); ++n) {
      const VRegSet late = row.roles[n] == Role::Accumulate ? all & ~accumulated : all;
      if (reads(row.roles[n]) && (late & set_of(operation.operands[n])) != 0) return true;
    }
    return false;
  }
};

const Operation& operation_at(const Command& command, std::size_t statement) {
  return std::get<Operation>(command.body[statement].instruction);
}

Delayed delayed_by(const Command& command, const IssueSlot& slot) {
  Delayed delayed;
  delayed.add(operation_at(command, slot.statement));
  if (slot.pair) delayed.add(operation_at(command, slot.statement + 1));
  return delayed;
}

}  // namespace

bool can_pair(const Operation& first, const Operation& second) {
  return (registers_written(first) & (registers_written(second) | registers_read(second))) == 0;
}

void pair_automatically(Command& command) {
  Delayed before;  // by the slot before the latest
  Delayed latest;  // by the latest slot
  const Operation* single = nullptr;
  for (Statement& statement : command.body) {
    auto* operation = std::get_if<Operation>(&statement.instruction);
    if (operation == nullptr) continue;
    operation->paired = single != nullptr && can_pair(*single, *operation) &&
                        (before.stalls(*single) || !before.stalls(*operation));
    if (!operation->paired) before = std::exchange(latest, {});
    latest.add(*operation);
    single = operation->paired ? nullptr : operation;
  }
}

int IssuePlan::stalls() const {
  int sum = 0;
  for (const IssueSlot& slot : slots) sum += slot.stalls;
  return sum;
}

IssuePlan plan_issue(const Command& command, VRegSet replaced) {
  IssuePlan plan;
  for (std::size_t n = 0; n < command.body.size(); ++n) {
    const auto* operation = std::get_if<Operation>(&command.body[n].instruction);
    if (operation == nullptr) continue;
    if (operation->paired) {
      plan.slots.back().pair = true;
    } else {
      plan.slots.push_back({.statement = n});
    }
  }
  if (plan.slots.empty()) return plan;

  Delayed delayed = delayed_by(command, plan.slots.back());
  delayed.all &= static_cast<VRegSet>(~replaced);
  for (IssueSlot& slot : plan.slots) {
    const bool waits = delayed.stalls(operation_at(command, slot.statement)) ||
                       (slot.pair && delayed.stalls(operation_at(command, slot.statement + 1)));
    slot.stalls = waits ? 1 : 0;
    delayed = delayed_by(command, slot);
  }
  return plan;
}

VRegSet replaced_every_iteration(const Command& command, const Parameters& parameters) {
  const Increments steps = increments(command, parameters);
  VRegSet replaced = 0;
  for (const Statement& statement : command.body) {
    if (!precedes_operations(stage_of(statement.instruction))) break;
    const auto* init = std::get_if<Init>(&statement.instruction);
    const auto* load = std::get_if<Load>(&statement.instruction);
    bool always = true;
    for (int loop = 0; loop < loop_count; ++loop) {
      if (parameters.trips(loop) == 1) continue;
      if (init != nullptr && loop >= first_loop_tested(init->when)) always = false;
      if (load != nullptr && steps[load->agen.number][loop] == 0) always = false;
    }
    if (always) replaced |= registers_written(statement.instruction);
  }
  return replaced;
}

}  // namespace vcop::isa
