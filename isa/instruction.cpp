#include "isa/instruction.hpp"

#include "isa/table.hpp"

namespace vcop::isa {
namespace {

VRegSet operands_that(bool (*has)(Role), const Operation& operation) {
  VRegSet set = 0;
  for (std::size_t n = 0; n < operation.operands.size(); ++n) {
    if (has(info(operation.opcode).roles[n])) set |= set_of(operation.operands[n]);
  }
  return set;
}

VRegSet consecutive(VReg first, int count) {
  return static_cast<VRegSet>(((1U << count) - 1) << first.number);
}

std::uint64_t single_bit(PReg p) { return p.number < parameter_count ? std::uint64_t{1} << p.number : 0; }
std::uint64_t pair_bits(PReg p) { return single_bit(p) | single_bit(p.next()); }

}  // namespace

Stage stage_of(const Instruction& instruction) {
  return std::visit(Overloaded{
                        [](const Init&) { return Stage::Setup; },
                        [](const Agen&) { return Stage::Setup; },
                        [](const Operation&) { return Stage::Operate; },
                        [](const Store&) { return Stage::Store; },
                        [](const HistStore&) { return Stage::Store; },
                        [](const auto&) { return Stage::Load; },
                    },
                    instruction);
}

VRegSet registers_read(const Instruction& instruction) {
  return std::visit(
      Overloaded{
          [](const Init&) -> VRegSet { return 0; },
          [](const Agen&) -> VRegSet { return 0; },
          [](const Load&) -> VRegSet { return 0; },
          [](const Operation& operation) { return operands_that(reads, operation); },
          [](const Store& store) {
            VRegSet set = consecutive(store.source, info(store.distribution).registers);
            if (store.predicate) set |= set_of(*store.predicate);
            if (is_scatter(store.distribution)) set |= set_of(scatter_register);
            return set;
          },
          [](const HistStore&) -> VRegSet { return set_of(table_register) | set_of(index_register); },
          [](const auto&) { return set_of(index_register); },
      },
      instruction);
}

VRegSet registers_written(const Instruction& instruction) {
  if (const auto* init = std::get_if<Init>(&instruction)) return set_of(init->target);
  if (const auto* operation = std::get_if<Operation>(&instruction)) return operands_that(writes, *operation);
  if (const auto* load = std::get_if<Load>(&instruction)) {
    return consecutive(load->target, info(load->distribution).registers);
  }
  return stage_of(instruction) == Stage::Load ? set_of(table_register) : 0;
}

std::optional<MemoryOperand> memory_operand(const Instruction& instruction) {
  std::optional<MemoryOperand> operand;
  std::visit(
      [&](const auto& i) {
        if constexpr (requires { i.base; }) operand = {i.type, i.base, std::nullopt};
        if constexpr (requires { i.agen; }) operand->agen = i.agen;
      },
      instruction);
  const auto* store = std::get_if<Store>(&instruction);
  if (store != nullptr && is_packed(store->distribution)) operand->agen.reset();
  return operand;
}

std::uint64_t parameters_named(const Instruction& instruction) {
  std::uint64_t set = 0;
  std::visit(Overloaded{
                 [&](const Init& init) {
                   set = size_of(init.type) == 4 ? pair_bits(init.source) : single_bit(init.source);
                 },
                 [&](const Agen& agen) {
                   for (const PReg p : agen.increments) set |= single_bit(p);
                 },
                 [&](const Load& load) {
                   set = pair_bits(load.base);
                   if (load.distribution == LoadDistribution::Cust) set |= pair_bits(load.pattern);
                 },
                 [&](const Operation& operation) {
                   if (info(operation.opcode).multiplies()) set = single_bit(operation.scale);
                 },
                 [&](const auto& access) {
                   set = pair_bits(access.base);
                   if constexpr (requires { access.round_sat; }) set |= single_bit(access.round_sat);
                 },
             },
             instruction);
  return set;
}

}  // namespace vcop::isa
