// The subcommands of `vcop`. Each has a file of its own, and a row in main.cpp.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "console/options.hpp"

namespace vcop::cli {

using console::Arguments;
using console::Option;
using console::OptionGroup;
using console::usage_error;

/// The exit status.
enum class Status : std::uint8_t {
  Success = 0,
  Failed = 1,    ///< a comparison, a test, a budget or -Werror
  BadInput = 2,  ///< usage, source or file
  Fault = 3,     ///< while running
};

/// Thrown to end a subcommand whose diagnostics have been printed.
struct EarlyExit {
  Status status;
};

struct Subcommand {
  std::string name;
  std::string operands;               ///< "PROGRAM"
  std::string summary;                ///< one short line, with no capital and no full stop
  std::string description;            ///< paragraphs, one to a line; help wraps them
  std::vector<std::string> examples;  ///< whole commands
  std::vector<OptionGroup> groups;
  /// May throw EarlyExit, or base::Error, which main() prints and answers with Status::BadInput.
  Status (*run)(const Arguments&) = nullptr;
};

Subcommand asm_subcommand();
Subcommand cc_subcommand();
Subcommand disasm_subcommand();
Subcommand run_subcommand();
Subcommand profile_subcommand();
Subcommand debug_subcommand();
Subcommand test_subcommand();
Subcommand new_subcommand();
Subcommand list_subcommand();

}  // namespace vcop::cli
