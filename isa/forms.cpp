// Mnemonics and help texts, put together from the rows of the table.

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "isa/table.hpp"

namespace vcop::isa {
namespace {

std::vector<Form> list_forms() {
  std::vector<Form> list;
  const auto add = [&](const Instruction& instruction) {
    list.push_back({mnemonic(instruction), instruction});
  };
  add(Agen{});
  for (const OperationInfo& row : operations()) add(Operation{.opcode = row.id});
  for (const ConditionInfo& when : conditions()) {
    if (when.id != Condition::Always) add(Operation{.opcode = Opcode::Cmov, .when = when.id});
  }
  for (const base::ElementType type : base::machine_types) {
    add(ExpandLoad{type});
    for (const LoadDistributionInfo& row : load_distributions()) add(Load{type, row.id});
    for (const ConditionInfo& when : conditions()) {
      if (suits_init(when.id) && size_of(type) > 1) add(Init{type, when.id});
      if (!suits_store(when.id)) continue;
      for (const StoreDistributionInfo& row : store_distributions()) add(Store{type, row.id, when.id});
    }
    for (std::uint8_t tables = 1; tables <= lane_count; tables *= 2) {
      add(HistLoad{type, tables});
      add(HistStore{type, tables});
      for (std::uint8_t points = 1; tables * points <= lane_count; points *= 2) {
        add(TableLoad{type, tables, points});
      }
    }
  }
  std::ranges::sort(list, {}, &Form::mnemonic);
  return list;
}

std::string elements_of(base::ElementType type) { return fmt::format("{} elements", name(type)); }

}  // namespace

std::string mnemonic(const Instruction& instruction) {
  return std::visit(
      Overloaded{
          [](const Init& i) { return fmt::format("VINIT{}_{}", suffix(i.type), info(i.when).name); },
          [](const Agen&) { return std::string("VAGEN"); },
          [](const Load& i) { return fmt::format("VLD{}_{}", suffix(i.type), info(i.distribution).name); },
          [](const TableLoad& i) {
            return fmt::format("VTLD{}_{}TBL_{}PT", suffix(i.type), i.tables, i.points);
          },
          [](const ExpandLoad& i) { return fmt::format("VLD{}_EXP", suffix(i.type)); },
          [](const HistLoad& i) { return fmt::format("VHLD{}_{}HIST", suffix(i.type), i.tables); },
          [](const Operation& i) {
            if (i.opcode == Opcode::Cmov) return fmt::format("VCMOV_{}", info(i.when).name);
            return std::string(info(i.opcode).mnemonic);
          },
          [](const Store& i) {
            return fmt::format("VST{}_{}_{}", suffix(i.type), info(i.distribution).name, info(i.when).name);
          },
          [](const HistStore& i) { return fmt::format("VHST{}_{}HIST", suffix(i.type), i.tables); },
      },
      instruction);
}

std::span<const Form> forms() {
  static const std::vector<Form> list = list_forms();
  return list;
}

std::optional<Instruction> find_form(std::string_view mnemonic) {
  const auto found = std::ranges::lower_bound(forms(), mnemonic, std::less<>{}, &Form::mnemonic);
  if (found == forms().end() || found->mnemonic != mnemonic) return std::nullopt;
  return found->instruction;
}

std::string syntax(const Instruction& instruction) {
  return std::visit(
      Overloaded{
          [](const Init&) -> std::string { return "p, Vd"; },
          [](const Agen&) -> std::string { return "An, I1: bytes, I2: bytes, I3: bytes, I4: bytes"; },
          [](const Load& i) -> std::string {
            return i.distribution == LoadDistribution::Cust ? "base[A], Vd, LANES: {...}" : "base[A], Vd";
          },
          [](const ExpandLoad&) -> std::string { return "base, V0"; },
          [](const Operation& i) { return std::string(info(i.opcode).syntax); },
          [](const Store& i) {
            return fmt::format("Vs, base{}{}, RND_SAT: p", is_packed(i.distribution) ? "" : "[A]",
                               is_scatter(i.distribution) ? "[V0]" : "");
          },
          [](const HistStore&) -> std::string { return "V0, base[A][V2]"; },
          [](const auto&) -> std::string { return "base[A][V2], V0, RND_SAT: p"; },
      },
      instruction);
}

std::string meaning(const Instruction& instruction) {
  return std::visit(
      Overloaded{
          [](const Init& i) {
            return fmt::format("Sets every lane to one {} value or to a loop counter, {}.", name(i.type),
                               info(i.when).meaning);
          },
          [](const Agen&) { return std::string("Says how far a generator moves for a trip of each loop."); },
          [](const Load& i) {
            return fmt::format(
                "Loads {}: {}. After the first iteration, it loads only when its generator has moved.",
                elements_of(i.type), info(i.distribution).meaning);
          },
          [](const TableLoad& i) {
            return fmt::format(
                "Looks up {} in {} table(s), {} from each. Lane t of V2 is the index into table t.",
                elements_of(i.type), i.tables, i.points);
          },
          [](const ExpandLoad& i) {
            return fmt::format("Hands the next {} of a packed stream to the lanes where V2 is not 0.",
                               elements_of(i.type));
          },
          [](const HistLoad& i) {
            return fmt::format(
                "Loads one {} bin from each of {} histogram(s). Lane t of V2 picks that of histogram t.",
                name(i.type), i.tables);
          },
          [](const Operation& i) { return std::string(info(i.opcode).meaning); },
          [](const Store& i) {
            return fmt::format("Stores {} {}: {}.", elements_of(i.type), info(i.when).meaning,
                               info(i.distribution).meaning);
          },
          [](const HistStore&) { return std::string("Writes V0, saturated, to the bins that VHLD read."); },
      },
      instruction);
}

}  // namespace vcop::isa
