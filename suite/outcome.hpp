#pragma once

#include <string>
#include <vector>

#include "cli/terminal.hpp"
#include "suite/test_case.hpp"

namespace vcop::cli {

/// What became of a case.
struct Outcome {
  base::Diagnostics errors;    ///< those that fail it, with the warnings under -Werror
  base::Diagnostics warnings;  ///< those that it neither names nor fails by
  std::string complaints;      ///< its other failures, as printable lines
  bool loaded = false;         ///< whether there is a program to debug
  std::vector<std::string> updated_files;
  double seconds = 0;

  bool passed() const { return errors.empty() && complaints.empty(); }
  std::string explanation(Style style) const;
};

/// Prints nothing, so cases can run side by side. With `update`, a golden file that does not match is
/// rewritten.
Outcome run_case(const TestCase& test, bool update);

}  // namespace vcop::cli
