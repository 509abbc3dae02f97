#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vcop::isa {

enum class Severity : std::uint8_t {
  Warning,
  Error,  ///< in a source, a file or the usage
  Fault,  ///< while running
};

/// "warning" or "error": a fault reads as an error.
constexpr std::string_view name(Severity severity) {
  return severity == Severity::Warning ? "warning" : "error";
}

/// Lines and columns count from 1, in bytes, and are 0 where there is none.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  int length = 0;    ///< of what the caret underlines
  std::string text;  ///< the whole line, as it is in the file

  bool operator==(const Place&) const = default;
};

struct Note {
  std::string message;
  Place place{};

  bool operator==(const Note&) const = default;
};

struct Diagnostic {
  std::string name;
  Severity severity = Severity::Error;
  Place place;
  std::string message;
  std::vector<Note> notes{};

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

/// Whether any is an error or a fault.
bool has_errors(const Diagnostics& diagnostics);

/// In the order of the rows of warnings(). Bytecode stores these numbers, so new ones go last.
// clang-format off
enum class Warning : std::uint8_t {
  UnsetAgen, UnsetParam, LoopEndOperand, UnsetRegister, LoadClobbered, DmaStride,
  OverRead, UninitBins, WideAccess, BankConflict,
  UninitRead, StaleRead, MultiplyRange, Overflow, StoreWrap, BinSaturated,
  DmaAlign,
};
// clang-format on

/// Every warning's name.
std::span<const std::string_view> warnings();
std::string_view name(Warning warning);
std::optional<Warning> find_warning(std::string_view name);

struct WarningSet {
  std::uint32_t bits = 0;

  constexpr bool contains(Warning warning) const { return (bits >> static_cast<int>(warning) & 1) != 0; }
  constexpr void insert(Warning warning) { bits |= 1U << static_cast<int>(warning); }
  bool operator==(const WarningSet&) const = default;
};

/// Equal but for letter case.
bool same_letter(char a, char b);

/// The candidate that `word` most likely misspells, if any is close. Letter case is ignored.
std::optional<std::string> closest_word(std::string_view word, std::span<const std::string> candidates);

}  // namespace vcop::isa
