#include "cli/runner.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "console/outcome.hpp"
#include "console/report.hpp"
#include "driver/arrays.hpp"
#include "emu/checks/trace.hpp"
#include "io/print.hpp"

namespace vcop::cli {
namespace {

/// Says so if -Werror makes a failure of warnings.
Status judge(const base::Diagnostics& diagnostics, const console::Invocation& invocation, Status on_error) {
  if (base::has_errors(diagnostics)) return on_error;
  const auto failing = std::ranges::count_if(
      diagnostics, [&](const base::Diagnostic& diagnostic) { return invocation.warnings.fails(diagnostic); });
  if (failing == 0) return Status::Success;
  print_aside(fmt::format("vcop: failed because of {}, under -Werror\n",
                          base::counted(failing, "warning", base::Digits::Grouped)));
  return Status::Failed;
}

}  // namespace

driver::Loaded load_or_exit(const console::Invocation& invocation, const driver::Inputs& inputs) {
  driver::Loaded loaded = invocation.load(inputs);
  print_diagnostics(loaded.diagnostics);
  const Status status = judge(loaded.diagnostics, invocation, Status::BadInput);
  if (status != Status::Success) throw EarlyExit{status};
  return loaded;
}

Runner::Runner(console::Invocation invocation) : invocation_(std::move(invocation)) {
  open_outputs();
  load();
  const isa::Program& code = *program();
  std::vector<std::string> results = invocation_.compared();
  for (const auto& [name, path] : invocation_.outputs) {
    io::check_format(path, driver::result_shape(code, driver::find_result(code, name)));
    results.push_back(name);
  }
  results.insert(results.end(), invocation_.printed.begin(), invocation_.printed.end());
  run_->ask_for(std::move(results));
  for (const auto& [name, source] : invocation_.expectations) expected_.emplace(name, source.read());
  files_.require_unread();
}

void Runner::open_outputs() {
  for (const auto& output : invocation_.outputs)
    output_files_.push_back(&files_.open(output.value, io::Purpose::Input));
  if (invocation_.diff_path) {
    io::check_format(*invocation_.diff_path, {1, 1, 3});
    diff_file_ = &open_output(*invocation_.diff_path);
  }
  if (invocation_.report_path) report_file_ = &open_output(*invocation_.report_path);
  if (invocation_.trace_path) trace_file_ = &open_output(*invocation_.trace_path);
}

void Runner::load() {
  driver::Inputs inputs = invocation_.read_inputs();
  loaded_ = invocation_.load(inputs);
  loaded_.diagnostics = invocation_.renumbered(std::move(loaded_.diagnostics));
  print_diagnostics(loaded_.diagnostics);
  if (!loaded_.program) {
    if (report_file_ != nullptr) report_file_->write(console::report(nullptr, loaded_.diagnostics));
    commit_records();
    throw EarlyExit{Status::BadInput};
  }
  run_ = std::make_unique<driver::Run>(loaded_.program, std::move(inputs), invocation_.settings);
}

void Runner::execute(std::vector<emu::Observer*> observers) {
  emu::Tracer tracer([this](std::string_view line) { trace_file_->write(line); }, invocation_.trace_limit);
  if (trace_file_ != nullptr) observers.push_back(&tracer);
  ProgressBar bar("running");
  const auto show = [&bar](double share) { bar.show(share); };
  run_->execute(observers, bar.enabled() ? show : std::function<void(double)>{});
  bar.clear();
  print_diagnostics(invocation_.renumbered(run_->diagnostics()));
  if (tracer.truncated()) {
    print_aside(fmt::format(
        "vcop: the trace stopped at its limit of {}; --trace-limit raises it\n",
        base::counted(static_cast<std::int64_t>(invocation_.trace_limit), "line", base::Digits::Grouped)));
  }
}

Status Runner::finish() {
  base::Diagnostics diagnostics = loaded_.diagnostics;
  std::ranges::move(invocation_.renumbered(run_->diagnostics()), std::back_inserter(diagnostics));
  if (report_file_ != nullptr) report_file_->write(console::report(run_.get(), diagnostics));
  if (const Status status = judge(diagnostics, invocation_, Status::Fault); status != Status::Success) {
    commit_records();
    return status;
  }

  for (const std::string& name : invocation_.printed) {
    const io::Array array = run_->read(name);
    print(fmt::format("{}: {} {}\n", name, base::name(array.type()), base::format_shape(array.shape())));
    io::print_array(array, print);
  }
  const bool matches = compare_expectations();
  for (std::size_t index = 0; index < output_files_.size(); ++index) {
    io::write_data(*output_files_[index], run_->read(invocation_.outputs[index].name));
  }
  files_.commit();
  return matches ? Status::Success : Status::Failed;
}

void Runner::commit_records() {
  if (report_file_ != nullptr) report_file_->commit();
  if (trace_file_ != nullptr && run_) trace_file_->commit();
}

bool Runner::compare_expectations() {
  bool all_match = true;
  std::size_t left = expected_.size();
  for (auto& [name, data] : expected_) {
    const driver::Verdict verdict = run_->compare(name, std::move(data), invocation_.criterion(name));
    const std::string within =
        invocation_.tolerance > 0 ? fmt::format(", within {}", invocation_.tolerance) : "";
    print(verdict.matches() ? fmt::format("{} matches {}{}\n", name,
                                          base::printable(invocation_.expectations.at(name).path), within)
                            : console::describe(suite::WrongBuffer(name, verdict)));
    // The picture is of the first mismatch, or else of the last comparison.
    const bool drawn = all_match && (!verdict.matches() || --left == 0);
    all_match = all_match && verdict.matches();
    if (drawn && diff_file_ != nullptr) {
      io::write_data(*diff_file_,
                     io::draw_difference(verdict.actual, verdict.expected, invocation_.tolerance));
    }
  }
  return all_match;
}

}  // namespace vcop::cli
