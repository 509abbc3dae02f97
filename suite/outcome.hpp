// Runs a test case, and says what became of it.
#pragma once

#include <string>
#include <vector>

#include "driver/run.hpp"
#include "suite/test_case.hpp"

namespace vcop::suite {

/// A buffer that is not as expected.
struct WrongBuffer {
  std::string name;
  std::string summary;  ///< "3 of 64 elements differ, by at most 9"
  io::Comparison comparison;
  bool left_by_update = false;  ///< because what it is held against is no golden file

  WrongBuffer(std::string buffer, const driver::Verdict& verdict)
      : name(std::move(buffer)), summary(verdict.summary()), comparison(verdict.comparison) {}
};

struct Outcome {
  base::Diagnostics errors;    ///< those that fail the case, with the warnings that its policy fails
  base::Diagnostics warnings;  ///< those that it neither names nor fails by
  std::vector<WrongBuffer> wrong_buffers;
  std::vector<std::string> complaints;  ///< its other failures
  bool loaded = false;                  ///< whether there is a program to debug
  std::vector<std::string> updated_files;
  double seconds = 0;

  bool passed() const { return errors.empty() && wrong_buffers.empty() && complaints.empty(); }
};

/// With `update`, a golden file that does not match is rewritten.
Outcome run_case(const TestCase& test, bool update);

}  // namespace vcop::suite
