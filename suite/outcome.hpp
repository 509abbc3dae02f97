// Runs a test case, and says what became of it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "driver/run.hpp"
#include "suite/streamed_run.hpp"
#include "suite/test_case.hpp"

namespace vcop::suite {

/// A buffer that is not as expected.
struct WrongBuffer {
  std::string name;
  std::string summary;  ///< "3 of 64 elements differ, by at most 9"
  std::vector<std::string> details;
  /// Whether an update left it, because it is held against an array or a file that has another purpose.
  bool left_by_update = false;

  WrongBuffer(std::string buffer, const driver::Verdict& verdict)
      : name(std::move(buffer)), summary(verdict.summary()), details(verdict.details()) {}
  WrongBuffer(std::string buffer, const WrongItem& wrong)
      : name(std::move(buffer)), summary(wrong.summary()), details(wrong.verdict.details()) {}
};

/// What a golden file should hold: one array, or the items of a stream.
struct NewGolden {
  std::vector<io::Array> items;
  int sample_rate = 0;
  std::optional<io::StreamTarget> stream{};
};

struct Outcome {
  base::Diagnostics errors;    ///< those that fail the case, with the warnings that its policy fails
  base::Diagnostics warnings;  ///< those that it neither names nor fails by
  std::vector<WrongBuffer> wrong_buffers;
  std::vector<std::string> complaints;  ///< its other failures
  bool loaded = false;                  ///< whether there is a program to debug
  /// For an update: what the buffers hold whose golden files do not match, if the run is otherwise right.
  std::map<std::string, NewGolden> new_goldens;
  std::vector<std::string> updated_files;
  double seconds = 0;

  bool passed() const { return errors.empty() && wrong_buffers.empty() && complaints.empty(); }
};

enum class Goal : std::uint8_t { Judge, Update };

/// It writes nothing. Running out of memory throws std::bad_alloc.
Outcome run_case(const TestCase& test, Goal goal);

}  // namespace vcop::suite
