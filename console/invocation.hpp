#pragma once

// What to run, on what, and what to do with the results. It comes from the command line or from a test case.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "console/options.hpp"
#include "driver/load.hpp"
#include "emu/settings.hpp"

namespace vcop::cli {

/// A data file, or an array that a test case spells out.
struct DataSource {
  std::string path;
  std::optional<io::Data> literal{};

  io::Data read() const { return literal ? *literal : io::read_data(path); }
};

/// The maps are by the buffer's name.
struct Job {
  driver::Request request;
  std::map<std::string, DataSource> inputs;
  std::map<std::string, DataSource> expectations;
  std::uint64_t tolerance = 0;
  std::vector<std::pair<std::string, std::string>> outputs;  ///< a buffer and its file
  std::vector<std::string> printed;
  emu::Settings settings;
  bool warnings_fail = false;
  double clock_mhz = 650;
  std::optional<std::string> diff_path;
  std::optional<std::string> report_path;
  std::optional<std::string> trace_path;
  std::uint64_t trace_limit = 1'000'000;

  /// Reads the files afresh.
  driver::Inputs read_inputs() const;
  /// Whether `path` is the program or an input, under any name.
  bool reads(const std::string& path) const;
};

/// The options of `vcop run`. Another subcommand may append its own, or leave out those named in `except`.
std::vector<OptionGroup> run_options(const std::vector<std::string>& except = {});

/// The job that run_options() and one operand describe. The operand is a file, the name of a bundled program,
/// or a *.test.toml file with --case.
Job make_job(const Arguments& arguments);

/// Lets whichever of run_options() were given override what `job` holds.
void apply_options(const Arguments& arguments, Job& job);

}  // namespace vcop::cli
