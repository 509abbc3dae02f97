// One run from its files to its results, for the subcommands that run a program.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/subcommands.hpp"
#include "console/invocation.hpp"
#include "driver/run.hpp"
#include "io/output.hpp"

namespace vcop::cli {

/// Loads the invocation's program and prints its diagnostics. Throws EarlyExit if one is an error, or fails
/// -Werror.
driver::Loaded load_or_exit(const console::Invocation& invocation, const driver::Inputs& inputs);

class Runner {
 public:
  /// Loads everything and opens the outputs, so that a mistake shows before a long run and not after it.
  explicit Runner(console::Invocation invocation);

  /// Runs with the invocation's trace and a progress bar, and prints the run's diagnostics.
  void execute(std::vector<emu::Observer*> observers = {});
  /// Prints, compares and saves what the invocation asks for. After a fault, or warnings under -Werror, it
  /// saves only the report and the trace.
  Status finish();

  /// For a subcommand's own files, which finish() commits with the others.
  io::OutputFile& open_output(const std::string& path) { return files_.open(path); }

  const console::Invocation& invocation() const { return invocation_; }
  const std::shared_ptr<const isa::Program>& program() const { return loaded_.program; }
  driver::Run& run() { return *run_; }
  const driver::Run& run() const { return *run_; }

 private:
  void open_outputs();
  void load();
  /// The report and the trace, which are worth keeping even from a run that fails.
  void commit_records();
  bool compare_expectations();

  console::Invocation invocation_;
  driver::Loaded loaded_;
  std::unique_ptr<driver::Run> run_;
  std::map<std::string, io::Data> expected_;
  io::OutputSet files_;
  std::vector<io::OutputFile*> output_files_;  ///< one for each of Invocation::outputs
  io::OutputFile* diff_file_ = nullptr;
  io::OutputFile* report_file_ = nullptr;
  io::OutputFile* trace_file_ = nullptr;
};

}  // namespace vcop::cli
