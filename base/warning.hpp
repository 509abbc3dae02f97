// The table of warnings, and what the user has asked to be done about them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/diagnostic.hpp"

namespace vcop::base {

/// Bytecode stores these numbers, so new ones go last.
enum class Warning : std::uint8_t {
  UnsetAgen,
  UnsetParam,
  LoopEndOperand,
  UnsetRegister,
  LoadClobbered,
  DmaStride,
  OverRead,
  UninitBins,
  WideAccess,
  BankConflict,
  UninitRead,
  StaleRead,
  MultiplyRange,
  Overflow,
  StoreWrap,
  BinSaturated,
  DmaAlign,
  HostDiffers,
  OverWrite,
  MacroRedefined,
  WarningDirective,
  WideLiteral,
  CounterMismatch,
  DroppedStatement,
  TrailingStatement,
  LoadNotRepeated,
  DroppedData,
  NumberedHeading,
  UnwrittenOutput,
  BlockOverwritten,
  BeyondSilicon,
  AddressAsNumber,
  UnsetResult,
  SoftwareCopy,
  OneCore,
  LeftoverFiles,
};

/// What makes a warning fail a run, stop the debugger, and reach the library's diagnostics().
enum class FailsUnder : std::uint8_t {
  Werror,  ///< plain -Werror too
  /// Only -Werror=NAME or -Werror=all, since it can fire on what an earlier release ran cleanly.
  WerrorByName,
};

struct WarningInfo {
  Warning id;
  std::string_view name;
  FailsUnder fails_under;
  bool needs_check = false;  ///< whether only a run that watches every lane can raise it
};

std::span<const WarningInfo> warnings();
std::string_view name(Warning warning);
std::optional<Warning> find_warning(std::string_view name);

struct WarningSet {
  std::uint64_t bits = 0;

  static WarningSet all();

  constexpr bool contains(Warning warning) const { return (bits >> static_cast<int>(warning) & 1) != 0; }
  constexpr void insert(Warning warning) { bits |= std::uint64_t{1} << static_cast<int>(warning); }

  bool operator==(const WarningSet&) const = default;
};

/// The -W options.
struct WarningPolicy {
  WarningSet silenced{};
  WarningSet named_errors{};  ///< by -Werror=NAME or -Werror=all
  bool werror = false;

  bool silences(const Diagnostic& diagnostic) const;
  /// Whether a diagnostic is only printed: a warning that fails only by name, and has not been named.
  bool only_prints(const Diagnostic& diagnostic) const;
  /// Whether a diagnostic is a warning that makes the run fail.
  bool fails(const Diagnostic& diagnostic) const;
};

}  // namespace vcop::base
