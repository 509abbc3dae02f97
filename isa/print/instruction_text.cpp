// An instruction in TI's form.

#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "isa/names.hpp"
#include "isa/print/column_fit.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/table.hpp"

namespace vcop::isa {
namespace {

using Operands = std::vector<std::string>;

std::string spell_access(const auto& access) {
  return fmt::format("{}[{}]", spelled(access.base), spelled(access.agen));
}
std::string spell_entry(const auto& access) {
  return fmt::format("{}[{}]", spell_access(access), spelled(index_register));
}
std::string spell_round_sat(PReg p) { return p == PReg() ? "" : "RND_SAT: " + spelled(p); }

Operands operands_of(const Init& init) { return {spelled(init.source), spelled(init.target)}; }

Operands operands_of(const Agen& agen) {
  const auto& by = agen.increments;
  return {spelled(agen.target), spelled(by[3]), spelled(by[2]), spelled(by[1]), spelled(by[0])};
}

Operands operands_of(const Load& load) { return {spell_access(load), spelled(load.target)}; }
/// A table load, or a histogram's.
Operands operands_of(const auto& load) {
  return {spell_entry(load), spelled(table_register), spell_round_sat(load.round_sat)};
}
Operands operands_of(const ExpandLoad& load) { return {spelled(load.base), spelled(table_register)}; }
Operands operands_of(const HistStore& store) { return {spelled(table_register), spell_entry(store)}; }

Operands operands_of(const Operation& operation) {
  const OperationInfo& row = info(operation.opcode);
  Operands operands;
  if (operation.opcode == Opcode::ExitNz) operands.emplace_back(name(operation.scope));
  for (int n = 0; n < row.operand_count(); ++n) operands.push_back(spelled(operation.operands[n]));
  if (row.accumulates()) operands.push_back(spelled(operation.operands[2]));
  if (operation.scale != PReg()) operands.push_back("RND: " + spelled(operation.scale));
  return operands;
}

Operands operands_of(const Store& store) {
  std::string target = is_packed(store.distribution) ? spelled(store.base) : spell_access(store);
  if (is_scatter(store.distribution)) target += fmt::format("[{}]", spelled(scatter_register));
  return {spelled(store.source), target, spell_round_sat(store.round_sat)};
}

}  // namespace

std::string to_text(const Instruction& instruction) {
  std::string text = mnemonic(instruction);
  if (const auto* load = std::get_if<Load>(&instruction);
      load != nullptr && load->distribution == LoadDistribution::Cust) {
    text += "_" + spelled(load->pattern);
  } else if (const auto* operation = std::get_if<Operation>(&instruction);
             operation != nullptr && operation->paired) {
    text = "|| " + text;
  } else if (const auto* store = std::get_if<Store>(&instruction); store != nullptr && store->predicate) {
    text = fmt::format("[{}] {}", spelled(*store->predicate), text);
  }
  const std::string operands =
      print::joined(std::visit([](const auto& fields) { return operands_of(fields); }, instruction));
  return operands.empty() ? text : text + " " + operands;
}

}  // namespace vcop::isa
