#pragma once

// Holds the programs under programs/ against plain C++ versions of their jobs. Failures go to GoogleTest.

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "emu/dma/schedule.hpp"
#include "emu/settings.hpp"
#include "io/array.hpp"

namespace vcop::program_tests {

/// By the buffer's name.
using Arrays = std::map<std::string, io::Array>;
using Arguments = std::map<std::string, std::int64_t>;

struct Case {
  Arrays inputs;
  Arguments arguments{};
  int cores = 1;

  std::int64_t argument(const std::string& name, std::int64_t fallback) const;
};

/// A program, and what it must compute.
struct Subject {
  std::string name;  ///< such as "frames/sobel"
  /// Gives every buffer that the program marks `out`.
  std::function<Arrays(const Case&)> job;
};

struct Outcome {
  Arrays outputs;  ///< the buffers marked `out`
  emu::Totals totals;
};

/// Any diagnostic is a failure, even a warning.
Outcome run_program(const std::string& name, const Case& given, const emu::Settings& settings = {});

/// Compares the values and the shapes, but not the types.
void expect_same(const Arrays& actual, const Arrays& expected);

/// One run on the default engine, which suits large cases.
Outcome expect_right(const Subject& subject, const Case& given);
/// Runs it again with all checks and random memory, and a third time with a single buffer.
void expect_right_and_clean(const Subject& subject, const Case& given);
/// Holds what each case of the program's *.test.toml expects against the job.
void expect_goldens_right(const Subject& subject);

/// A file of programs/images.
io::Array photograph(const std::string& file);
/// Seeded, and spread over the type's whole range.
io::Array noise(base::ElementType type, base::Shape shape, std::uint64_t seed = 1);

}  // namespace vcop::program_tests
