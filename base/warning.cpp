#include "base/warning.hpp"

#include <algorithm>

#include "base/table.hpp"

namespace vcop::base {
namespace {

constexpr bool under_check = true;

// clang-format off
constexpr auto warning_table = table<WarningInfo>({
  {Warning::UnsetAgen,         "unset-agen",         FailsUnder::Werror},
  {Warning::UnsetParam,        "unset-param",        FailsUnder::Werror},
  {Warning::LoopEndOperand,    "loop-end-operand",   FailsUnder::Werror},
  {Warning::UnsetRegister,     "unset-register",     FailsUnder::Werror},
  {Warning::LoadClobbered,     "load-clobbered",     FailsUnder::Werror},
  {Warning::DmaStride,         "dma-stride",         FailsUnder::Werror},
  {Warning::OverRead,          "over-read",          FailsUnder::Werror},
  {Warning::UninitBins,        "uninit-bins",        FailsUnder::Werror},
  {Warning::WideAccess,        "wide-access",        FailsUnder::Werror},
  {Warning::BankConflict,      "bank-conflict",      FailsUnder::Werror},
  {Warning::UninitRead,        "uninit-read",        FailsUnder::Werror,       under_check},
  {Warning::StaleRead,         "stale-read",         FailsUnder::Werror,       under_check},
  {Warning::MultiplyRange,     "multiply-range",     FailsUnder::Werror,       under_check},
  {Warning::Overflow,          "overflow",           FailsUnder::Werror,       under_check},
  {Warning::StoreWrap,         "store-wrap",         FailsUnder::Werror,       under_check},
  {Warning::BinSaturated,      "bin-saturated",      FailsUnder::Werror,       under_check},
  {Warning::DmaAlign,          "dma-align",          FailsUnder::Werror},
  {Warning::HostDiffers,       "host-differs",       FailsUnder::Werror},
  {Warning::OverWrite,         "over-write",         FailsUnder::Werror},
  {Warning::MacroRedefined,    "macro-redefined",    FailsUnder::Werror},
  {Warning::WarningDirective,  "warning-directive",  FailsUnder::Werror},
  {Warning::WideLiteral,       "wide-literal",       FailsUnder::Werror},
  {Warning::CounterMismatch,   "counter-mismatch",   FailsUnder::Werror},
  {Warning::DroppedStatement,  "dropped-statement",  FailsUnder::Werror},
  {Warning::TrailingStatement, "trailing-statement", FailsUnder::Werror},
  {Warning::LoadNotRepeated,   "load-not-repeated",  FailsUnder::Werror},
  {Warning::DroppedData,       "dropped-data",       FailsUnder::WerrorByName},
  {Warning::NumberedHeading,   "numbered-heading",   FailsUnder::WerrorByName},
  {Warning::UnwrittenOutput,   "unwritten-output",   FailsUnder::WerrorByName, under_check},
  {Warning::BlockOverwritten,  "block-overwritten",  FailsUnder::WerrorByName, under_check},
  {Warning::BeyondSilicon,     "beyond-silicon",     FailsUnder::WerrorByName, under_check},
  {Warning::AddressAsNumber,   "address-as-number",  FailsUnder::WerrorByName},
  {Warning::UnsetResult,       "unset-result",       FailsUnder::WerrorByName},
  {Warning::SoftwareCopy,      "software-copy",      FailsUnder::Werror},
  {Warning::OneCore,           "one-core",           FailsUnder::Werror},
  {Warning::LeftoverFiles,     "leftover-files",     FailsUnder::WerrorByName},
});
// clang-format on

static_assert(warning_table.size() <= 8 * sizeof WarningSet::bits);

std::optional<Warning> warning_of(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::Warning ? find_warning(diagnostic.name) : std::nullopt;
}

}  // namespace

std::span<const WarningInfo> warnings() { return warning_table; }

std::string_view name(Warning warning) { return row(warning_table, warning).name; }

std::optional<Warning> find_warning(std::string_view name) {
  const auto* found = std::ranges::find(warning_table, name, &WarningInfo::name);
  if (found == warning_table.end()) return std::nullopt;
  return found->id;
}

WarningSet WarningSet::all() {
  WarningSet set;
  for (const WarningInfo& warning : warning_table) set.insert(warning.id);
  return set;
}

bool WarningPolicy::silences(const Diagnostic& diagnostic) const {
  const std::optional<Warning> warning = warning_of(diagnostic);
  return warning && silenced.contains(*warning);
}

bool WarningPolicy::only_prints(const Diagnostic& diagnostic) const {
  const std::optional<Warning> warning = warning_of(diagnostic);
  return warning && row(warning_table, *warning).fails_under == FailsUnder::WerrorByName &&
         !named_errors.contains(*warning);
}

bool WarningPolicy::fails(const Diagnostic& diagnostic) const {
  const std::optional<Warning> warning = warning_of(diagnostic);
  return warning && (named_errors.contains(*warning) || (werror && !only_prints(diagnostic)));
}

}  // namespace vcop::base
