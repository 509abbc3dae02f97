// One run from its files to its results, for the subcommands that run a program.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/subcommands.hpp"
#include "console/invocation.hpp"
#include "driver/run.hpp"
#include "io/output.hpp"
#include "suite/streamed_run.hpp"

namespace vcop::cli {

/// Loads the invocation's program and prints its diagnostics. Throws EarlyExit if one is an error, or fails
/// -Werror.
driver::Loaded load_or_exit(const console::Invocation& invocation, const driver::Inputs& inputs);

class Runner {
 public:
  /// Loads everything and opens the outputs, so that a mistake shows before a long run and not after it.
  explicit Runner(console::Invocation invocation);

  /// Runs with the invocation's trace and a progress bar, and prints the run's diagnostics. A stream's
  /// items are printed, compared and written as they come, and then `hooks` are told of them.
  void execute(suite::ItemHooks hooks = {});
  /// Prints, compares and saves what the invocation asks for. After a fault, or warnings under -Werror, it
  /// saves only the report and the trace.
  /// `cycles_on_one_core` gives the report its speed-up.
  Status finish(std::optional<std::int64_t> cycles_on_one_core = {});

  /// For a subcommand's own files, which finish() commits with the others.
  io::OutputFile& open_output(const std::string& path) { return files_.open(path); }

  const console::Invocation& invocation() const { return invocation_; }
  const std::shared_ptr<const isa::Program>& program() const { return loaded_.program; }
  /// Null unless an input is a stream. run() is then that of its latest item.
  const suite::StreamedRun* stream() const { return invocation_.is_streamed() ? stream_.get() : nullptr; }
  driver::Run& run() { return *run_; }
  const driver::Run& run() const { return *run_; }

 private:
  struct Output {
    console::Assignment names;
    io::OutputFile* file;
  };

  void open_records();
  void load();
  void open_results();
  /// Whether a result is wanted for each item of a stream, and not once at the end.
  bool is_per_item(const std::string& name, const std::string& file = "") const;
  static void print_result(const driver::Run& run, const std::string& name, const std::string& title);
  const base::Diagnostics& run_diagnostics() const;
  /// The report and the trace, which are worth keeping even from a run that fails.
  void commit_records();
  bool compare_expectations();

  console::Invocation invocation_;
  driver::Loaded loaded_;
  std::unique_ptr<driver::Run> run_;
  int sample_rate_ = 0;
  bool saves_pictures_ = false;
  std::map<std::string, io::Data> expected_;
  io::OutputSet files_;
  std::unique_ptr<suite::StreamedRun> stream_;  ///< also for the pictures of a run that has one item
  std::vector<Output> outputs_;                 ///< those that are saved at the end
  io::OutputFile* diff_file_ = nullptr;
  io::OutputFile* report_file_ = nullptr;
  io::OutputFile* trace_file_ = nullptr;
};

}  // namespace vcop::cli
