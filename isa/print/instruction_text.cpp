#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "isa/print/column_fit.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/table.hpp"

namespace vcop::isa {
namespace {

using Operands = std::vector<std::string>;

template <char Letter>
std::string spell(Register<Letter> reg) {
  return Letter + std::to_string(reg.number);
}

std::string spell_access(const auto& access) {
  return fmt::format("{}[{}]", spell(access.base), spell(access.agen));
}
std::string spell_entry(const auto& access) {
  return fmt::format("{}[{}]", spell_access(access), spell(index_register));
}
std::string spell_round_sat(PReg p) { return p == PReg() ? "" : "RND_SAT: " + spell(p); }

Operands operands_of(const Init& init) { return {spell(init.source), spell(init.target)}; }

Operands operands_of(const Agen& agen) {
  const auto& by = agen.increments;
  return {spell(agen.target), spell(by[3]), spell(by[2]), spell(by[1]), spell(by[0])};
}

Operands operands_of(const Load& load) { return {spell_access(load), spell(load.target)}; }
Operands operands_of(const TableLoad& load) {
  return {spell_entry(load), spell(table_register), spell_round_sat(load.round_sat)};
}
Operands operands_of(const ExpandLoad& load) { return {spell(load.base), spell(table_register)}; }
Operands operands_of(const HistLoad& load) {
  return {spell_entry(load), spell(table_register), spell_round_sat(load.round_sat)};
}
Operands operands_of(const HistStore& store) { return {spell(table_register), spell_entry(store)}; }

Operands operands_of(const Operation& operation) {
  const OperationInfo& row = info(operation.opcode);
  Operands operands;
  if (operation.opcode == Opcode::ExitNz) {
    operands.emplace_back(operation.scope == ExitScope::Loop ? "VLOOP" : "RPT");
  }
  for (int n = 0; n < row.operand_count(); ++n) operands.push_back(spell(operation.operands[n]));
  if (row.accumulates()) operands.push_back(spell(operation.operands[2]));
  if (operation.scale != PReg()) operands.push_back("RND: " + spell(operation.scale));
  return operands;
}

Operands operands_of(const Store& store) {
  std::string target = is_packed(store.distribution) ? spell(store.base) : spell_access(store);
  if (is_scatter(store.distribution)) target += fmt::format("[{}]", spell(scatter_register));
  return {spell(store.source), target, spell_round_sat(store.round_sat)};
}

}  // namespace

std::string to_text(const Instruction& instruction) {
  std::string text = mnemonic(instruction);
  if (const auto* load = std::get_if<Load>(&instruction);
      load != nullptr && load->distribution == LoadDistribution::Cust) {
    text += "_" + spell(load->pattern);
  } else if (const auto* operation = std::get_if<Operation>(&instruction);
             operation != nullptr && operation->paired) {
    text = "|| " + text;
  } else if (const auto* store = std::get_if<Store>(&instruction); store != nullptr && store->predicate) {
    text = fmt::format("[{}] {}", spell(*store->predicate), text);
  }
  const std::string operands =
      bytecode::joined(std::visit([](const auto& fields) { return operands_of(fields); }, instruction));
  return operands.empty() ? text : text + " " + operands;
}

}  // namespace vcop::isa
