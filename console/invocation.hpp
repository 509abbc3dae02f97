// The options of a run, which several subcommands and the C runtime take, and what they ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "console/options.hpp"
#include "suite/run_spec.hpp"

namespace vcop::console {

/// A run, and what to do with its results.
struct Invocation : suite::RunSpec {
  std::vector<Assignment> outputs{};  ///< a buffer and its file
  std::vector<std::string> printed{};
  std::optional<std::string> diff_path{};
  std::optional<std::string> report_path{};
  std::optional<std::string> trace_path{};
  std::uint64_t trace_limit = 1'000'000;
};

/// The options of `vcop run`. Another subcommand may append its own, or leave out those named in `except`.
std::vector<OptionGroup> run_options(const std::vector<std::string>& except = {});

/// Those that make a program, for a subcommand that does not run it.
OptionGroup program_options(const std::vector<std::string>& except);

/// What run_options() and one operand describe. The operand is a file, the name of a bundled program, or a
/// *.test.toml file with --case.
Invocation make_invocation(const Arguments& arguments);
/// The same for a run that is chosen in another way.
Invocation make_invocation(const Arguments& arguments, suite::RunSpec spec);

/// Lets whichever of run_options() were given override what `spec` holds.
void apply_options(const Arguments& arguments, suite::RunSpec& spec);

}  // namespace vcop::console
