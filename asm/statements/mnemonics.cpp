#include "asm/statements/mnemonics.hpp"

#include <array>

#include <fmt/format.h>

#include "base/words.hpp"
#include "isa/register_word.hpp"
#include "isa/table.hpp"

namespace vcop::assembler {
namespace {

struct AliasRow {
  std::string_view name;
  isa::Opcode opcode;
  Mnemonic::Alias alias;
  std::string_view syntax;
};

constexpr std::array<AliasRow, 3> alias_rows{{
    {"VMOV", isa::Opcode::Or, Mnemonic::Alias::Move, "a, d"},
    {"VCMPLT", isa::Opcode::CmpGt, Mnemonic::Alias::Swapped, "a, b, d"},
    {"VCMPLE", isa::Opcode::CmpGe, Mnemonic::Alias::Swapped, "a, b, d"},
}};

template <class Row>
std::string any_of(std::span<const Row> suffixes) {
  return base::listed(base::names_in(suffixes, &Row::name), "or");
}

std::string conditions_that(bool (*suit)(isa::Condition)) {
  std::vector<std::string> names;
  for (const isa::ConditionInfo& row : isa::conditions()) {
    if (suit(row.id)) names.emplace_back(row.name);
  }
  return base::listed(names, "or");
}

std::string explain_family(std::string_view word) {
  constexpr std::string_view types = "B, BU, H, HU, W or WU";
  if (word.starts_with("VINIT")) {
    return fmt::format("an init is VINIT, a type (H, HU, W or WU), '_' and a condition ({})",
                       conditions_that(isa::suits_init));
  }
  if (word.starts_with("VLD")) {
    return fmt::format("a load is VLD, a type ({}), '_' and a distribution ({})", types,
                       any_of(isa::load_distributions()));
  }
  if (word.starts_with("VST")) {
    return fmt::format("a store is VST, a type ({}), '_', a distribution ({}), '_' and a condition ({})",
                       types, any_of(isa::store_distributions()), conditions_that(isa::suits_store));
  }
  if (word.starts_with("VTLD")) {
    return "a table load is VTLD<type>_<m>TBL_<n>PT, where m and n are 1, 2, 4 or 8, and m * n is at most 8";
  }
  if (word.starts_with("VHLD") || word.starts_with("VHST")) {
    return fmt::format("this is written {}<type>_<m>HIST, where m is 1, 2, 4 or 8", word.substr(0, 4));
  }
  if (word.starts_with("VCMOV")) {
    return fmt::format("VCMOV takes '_' and a condition ({})", any_of(isa::conditions()));
  }
  return {};
}

}  // namespace

std::optional<Mnemonic> find_mnemonic(std::string_view word) {
  std::optional<isa::PReg> pattern;
  std::string_view stem = word;
  if (const std::size_t custom = word.find("_CUST_P"); custom != std::string_view::npos) {
    stem = word.substr(0, word.rfind('_'));
    const auto parameter = isa::register_word(word.substr(stem.size() + 1));
    if (!stem.ends_with("_CUST") || !parameter || parameter->number >= isa::parameter_count) {
      return std::nullopt;
    }
    pattern = isa::PReg(parameter->number);
  }
  if (const auto found = isa::find_form(stem)) {
    const std::string syntax = isa::syntax(pattern ? isa::Load{} : *found);
    return Mnemonic{*found, Mnemonic::Alias::None, pattern,
                    std::string(base::trimmed(fmt::format("{} {}", word, syntax)))};
  }
  for (const AliasRow& row : alias_rows) {
    if (row.name == word) {
      return Mnemonic{isa::Operation{row.opcode}, row.alias, {}, fmt::format("{} {}", word, row.syntax)};
    }
  }
  return std::nullopt;
}

MnemonicHint hint_for_mnemonic(std::string_view word, std::vector<std::string> others) {
  const std::string spelled = base::upper(word);
  MnemonicHint hint{.family = explain_family(spelled)};
  for (const isa::Form& form : isa::forms()) {
    // A store must not be corrected to a load, however close the two are.
    if (hint.family.empty() || form.mnemonic.starts_with(spelled.substr(0, 3))) {
      others.push_back(form.mnemonic);
    }
  }
  for (const AliasRow& row : alias_rows) others.emplace_back(row.name);
  const std::string with_condition = spelled + "_ALWS";
  hint.closest = base::closest_word(isa::find_form(with_condition) ? with_condition : word, others);
  return hint;
}

}  // namespace vcop::assembler
