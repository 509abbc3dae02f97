#include "cli/runner.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "console/report.hpp"
#include "driver/arrays.hpp"
#include "emu/checks/trace.hpp"
#include "io/print.hpp"

namespace vcop::cli {
namespace {

/// Says so if -Werror makes a failure of warnings.
Status judge(const base::Diagnostics& diagnostics, const Job& job, Status on_error) {
  if (base::has_errors(diagnostics)) return on_error;
  if (diagnostics.empty() || !job.warnings_fail) return Status::Success;
  print_aside(fmt::format("vcop: failed because of {}, under -Werror\n",
                          base::counted(std::ssize(diagnostics), "warning", base::Digits::Grouped)));
  return Status::Failed;
}

}  // namespace

driver::Loaded load_or_stop(const Job& job, const driver::Inputs& inputs) {
  driver::Loaded loaded = driver::load(job.request, inputs);
  print_diagnostics(loaded.diagnostics);
  const Status status = judge(loaded.diagnostics, job, Status::BadInput);
  if (status != Status::Success) throw Stop{status};
  return loaded;
}

std::string describe_mismatch(const std::string& name, const driver::Verdict& verdict, std::size_t indent) {
  std::string text = fmt::format("{:{}}{}: {}\n", "", indent, name, verdict.summary());
  for (const std::string& line : verdict.comparison.details()) {
    text += fmt::format("{:{}}{}\n", "", indent + 2, line);
  }
  if (verdict.comparison.differing > verdict.comparison.first.size()) {
    text += fmt::format("{:{}}...\n", "", indent + 2);
  }
  return text;
}

Session::Session(Job job) : job_(std::move(job)) {
  open_outputs();
  load();
  const isa::Program& code = *program();
  for (const auto& [name, path] : job_.outputs) {
    io::check_format(path, code[driver::find_buffer(code, name)].saved_shape());
  }
  for (const std::string& name : job_.printed) driver::find_buffer(code, name);
  for (const auto& [name, source] : job_.expectations) {
    driver::find_buffer(code, name);
    expected_.emplace(name, source.read());
  }
}

io::OutputFile& Session::open_output(const std::string& path) {
  if (job_.reads(path)) usage_error(fmt::format("an output would replace {}, which the run reads", path));
  return files_.open(path);
}

void Session::open_outputs() {
  for (const auto& output : job_.outputs) output_files_.push_back(&files_.open(output.second));
  if (job_.diff_path) {
    io::check_format(*job_.diff_path, {1, 1, 3});
    diff_file_ = &open_output(*job_.diff_path);
  }
  if (job_.report_path) report_file_ = &open_output(*job_.report_path);
  if (job_.trace_path) trace_file_ = &open_output(*job_.trace_path);
}

void Session::load() {
  driver::Inputs inputs = job_.read_inputs();
  loaded_ = driver::load(job_.request, inputs);
  print_diagnostics(loaded_.diagnostics);
  if (!loaded_.program) {
    if (report_file_ != nullptr) report_file_->write(console::report(nullptr, loaded_.diagnostics));
    commit_records();
    throw Stop{Status::BadInput};
  }
  run_ = std::make_unique<driver::Run>(loaded_.program, std::move(inputs), job_.settings);
}

void Session::execute(std::vector<emu::Observer*> observers) {
  emu::Tracer tracer([this](std::string_view line) { trace_file_->write(line); }, job_.trace_limit);
  if (trace_file_ != nullptr) observers.push_back(&tracer);
  ProgressBar bar("running");
  const auto show = [&bar](double share) { bar.show(share); };
  run_->execute(observers, bar.enabled() ? show : std::function<void(double)>{});
  bar.clear();
  print_diagnostics(run_->diagnostics());
  if (tracer.truncated()) {
    print_aside(fmt::format(
        "vcop: the trace stopped at its limit of {}; --trace-limit raises it\n",
        base::counted(static_cast<std::int64_t>(job_.trace_limit), "line", base::Digits::Grouped)));
  }
}

Status Session::finish() {
  base::Diagnostics diagnostics = loaded_.diagnostics;
  diagnostics.insert(diagnostics.end(), run_->diagnostics().begin(), run_->diagnostics().end());
  if (report_file_ != nullptr) report_file_->write(console::report(run_.get(), diagnostics));
  if (const Status status = judge(diagnostics, job_, Status::Fault); status != Status::Success) {
    commit_records();
    return status;
  }

  for (const std::string& name : job_.printed) {
    const io::Array array = run_->read(name);
    print(fmt::format("{}: {} {}\n", name, base::name(array.type()), base::format_shape(array.shape())));
    io::print_array(array, print);
  }
  const bool matches = compare_expectations();
  for (std::size_t index = 0; index < output_files_.size(); ++index) {
    io::write_data(*output_files_[index], run_->read(job_.outputs[index].first));
  }
  files_.commit();
  return matches ? Status::Success : Status::Failed;
}

void Session::commit_records() {
  if (report_file_ != nullptr) report_file_->commit();
  if (trace_file_ != nullptr && run_) trace_file_->commit();
}

bool Session::compare_expectations() {
  bool all_match = true;
  std::size_t left = expected_.size();
  for (auto& [name, data] : expected_) {
    const driver::Verdict verdict = run_->compare(name, std::move(data), job_.tolerance);
    const std::string within = job_.tolerance > 0 ? fmt::format(", within {}", job_.tolerance) : "";
    print(verdict.matches() ? fmt::format("{} matches {}{}\n", name,
                                          base::printable(job_.expectations.at(name).path), within)
                            : describe_mismatch(name, verdict, 0));
    // The picture is of the first mismatch, or else of the last comparison.
    const bool drawn = all_match && (!verdict.matches() || --left == 0);
    all_match = all_match && verdict.matches();
    if (drawn && diff_file_ != nullptr) {
      io::write_data(*diff_file_, io::draw_difference(verdict.actual, verdict.expected, job_.tolerance));
    }
  }
  return all_match;
}

}  // namespace vcop::cli
