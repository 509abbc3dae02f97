#include "emu/checks/checker.hpp"

#include <fmt/format.h>

#include "emu/checks/silicon.hpp"
#include "emu/used_lanes.hpp"
#include "isa/names.hpp"

namespace vcop::emu {
namespace {

/// Whether an element lies outside the data of its buffer, in the slack. What moves there is junk by design.
bool is_in_slack(const Context& context, const isa::Statement& statement, isa::Address address) {
  if (!statement.buffer) return false;
  const isa::Buffer& buffer = context.program[*statement.buffer];
  return address >= buffer.reserved_begin() && address < buffer.reserved_end() &&
         (address < buffer.address || address >= buffer.end());
}

bool is_set(const Memory& memory, isa::Address address, int size) {
  for (isa::Address byte = address; byte < address + size; ++byte) {
    const std::optional<PhysicalAddress> physical = memory.locate(byte);
    if (physical && memory.marks()[*physical] == 0) return false;
  }
  return true;
}

void check_unset(const Context& context, const isa::Statement& statement, const Access& access) {
  const std::optional<int> element = access.find([&](int e) {
    return !is_set(context.machine.memory, access.addresses[e], base::size_of(access.type)) &&
           !is_in_slack(context, statement, access.addresses[e]);
  });
  if (!element || *element >= used_elements(*context.run.command, statement) ||
      !context.log.wants(statement, base::Warning::UninitRead)) {
    return;
  }
  const bool in_tile = context.run.tile.block != nullptr;
  context.warn(
      statement, base::Warning::UninitRead,
      "this load reads bytes that nothing has set, so on silicon they could be anything",
      detail_of(access, *element,
                in_tile
                    ? "an IBUF buffer is unset at the start of each tile: fetch or store to it first"
                    : isa::worded_for(*context.run.command,
                                      "give the buffer contents, such as `= 0`, or store to all of it first",
                                      "give the buffer an input or contents, or store to all of it first")));
}

std::optional<int> find_misfit(const Context& context, const isa::Statement& statement, const Access& access,
                               base::ElementType type) {
  return access.find([&](int e) {
    return !base::fits(access.values[e], type) && !is_in_slack(context, statement, access.addresses[e]);
  });
}

void check_stored_values(const Context& context, const isa::Statement& statement, const Access& access) {
  const base::ElementType type = access.type;
  const std::optional<int> element = find_misfit(context, statement, access, type);
  if (!element || !context.log.wants(statement, base::Warning::StoreWrap)) return;
  const std::int64_t value = access.values[*element];
  context.warn(statement, base::Warning::StoreWrap,
               fmt::format("{} does not fit {} ({} to {}), and is stored as {}", value, name(type),
                           base::min_of(type), base::max_of(type), base::extend(value, type)),
               detail_of(access, *element,
                         fmt::format("clamp it with `{}`, or store a type that holds it",
                                     isa::worded_for(*context.run.command, "RND_SAT: sat", ".saturate()"))));
}

void check_bins(const Context& context, const isa::Statement& statement, const Access& access) {
  const base::ElementType type = context.run.command->find<isa::HistLoad>()->type;
  const std::optional<int> element = find_misfit(context, statement, access, type);
  if (!element || !context.log.wants(statement, base::Warning::BinSaturated)) return;
  const std::int64_t sum = access.values[*element];
  context.warn(statement, base::Warning::BinSaturated,
               fmt::format("a bin should reach {}, but stops at {}, the limit of {}", sum,
                           sum < 0 ? base::min_of(type) : base::max_of(type), name(type)),
               detail_of(access, *element, "use wider bins, or count fewer items before adding the bins up"));
}

}  // namespace

void Checker::command_started(const Context& context) {
  if (context.timer != nullptr) staleness_ = {};
  check_against_silicon(context);
}

void Checker::executing(const Context& context, const isa::Statement& statement) {
  access_.reset();
  if (const auto* operation = std::get_if<isa::Operation>(&statement.instruction)) {
    for (std::size_t n = 0; n < operands_.size(); ++n) operands_[n] = context.machine[operation->operands[n]];
  }
}

void Checker::accessing(const Context& context, const isa::Statement& statement, const Access& access) {
  access_ = access;
  if (access.is_store) {
    if (context.timer != nullptr) staleness_.storing(context, access);
    blocks_.check(context, statement, access);
  }
  if (std::holds_alternative<isa::Store>(statement.instruction)) {
    check_stored_values(context, statement, access);
  } else if (std::holds_alternative<isa::HistStore>(statement.instruction)) {
    check_bins(context, statement, access);
  } else if (!std::holds_alternative<isa::HistLoad>(statement.instruction)) {  // that has `uninit-bins`
    check_unset(context, statement, access);
  }
}

void Checker::executed(const Context& context, const isa::Statement& statement) {
  if (std::holds_alternative<isa::Operation>(statement.instruction)) {
    check_arithmetic(context, statement, operands_);
  }
  if (!access_ || context.timer == nullptr) return;
  if (access_->is_store) {
    staleness_.stored(context, statement, *access_);
  } else {
    staleness_.loaded(context, statement, *access_);
  }
}

void Checker::iteration_ended(const Context& context) {
  if (context.timer != nullptr) staleness_.end_iteration(context);
}

}  // namespace vcop::emu
