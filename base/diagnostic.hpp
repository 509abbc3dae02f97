// What went wrong and where, as data until something prints it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vcop::base {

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

/// Something that the caller could set differently. A note that advises it makes sense in any interface, and
/// the command line adds the names of its options.
struct Remedy {
  enum class Kind : std::uint8_t {
    None,
    AddIncludeFolder,
    SetDimensions,
    DropArguments,  ///< the words are "NAME=VALUE"
    SupplyInput,    ///< the word is the buffer's name
    ConvertToGrey,
    RaiseIterationLimit,
    UseReferenceEngine,
    Probe,  ///< the word is the buffer's name
    ChooseKernel,
    SetArgument,  ///< the words are the arguments' names
    SetShape,     ///< the word is the pointer's name
    SetPlace,     ///< the word is the pointer's name
  };

  Kind kind = Kind::None;
  std::vector<std::string> words{};

  bool operator==(const Remedy&) const = default;
};

struct Note {
  std::string message;
  Place place{};
  bool is_expansion = false;  ///< whether it is a macro call or an include on the way to the diagnostic
  Remedy remedy{};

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
inline bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics,
                             [](const Diagnostic& d) { return d.severity != Severity::Warning; });
}

}  // namespace vcop::base
