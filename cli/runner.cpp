#include "cli/runner.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <unistd.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "console/outcome.hpp"
#include "console/report.hpp"
#include "driver/arrays.hpp"
#include "driver/inputs.hpp"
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
  for (const console::Assignment& output : invocation_.outputs) {
    const io::StreamName name(output.value);
    const bool is_picture = name.names_pictures(invocation_.pixel_format);
    saves_pictures_ = saves_pictures_ || is_picture;
    const bool is_stream = name.path == io::standard_stream || is_picture || invocation_.is_streamed();
    if (is_stream && io::descriptor_named(name.output_path()) == STDOUT_FILENO) reserve_standard_output();
  }
  open_records();
  load();
  open_results();
  files_.require_unread();
}

bool Runner::is_per_item(const std::string& name, const std::string& file) const {
  return stream_ && stream_->is_per_item(name, file);
}

void Runner::open_results() {
  std::vector<std::pair<std::string, std::string>> streams;
  for (const console::Assignment& output : invocation_.outputs) {
    if (is_per_item(output.name, output.value)) {
      streams.emplace_back(output.name, output.value);
      continue;
    }
    const io::StreamName name(output.value);
    const std::string path = name.output_path();
    const std::optional may_replace =
        invocation_.may_replace(*program(), output.name, path, suite::Saved::AtEnd);
    io::OutputFile& file =
        name.path == io::standard_stream ? files_.open_unshared(path) : files_.open(path, may_replace);
    io::check_format(output.value,
                     driver::result_shape(*program(), driver::find_result(*program(), output.name)));
    outputs_.push_back({output, &file});
  }
  for (const auto& [name, source] : invocation_.expectations) {
    if (!is_per_item(name, source.path)) expected_.emplace(name, source.read());
  }
  const base::Diagnostics warnings = invocation_.warnings_of(expected_);
  print_diagnostics(warnings);
  loaded_.diagnostics.insert(loaded_.diagnostics.end(), warnings.begin(), warnings.end());
  if (!stream_) return;
  stream_->open_expectations();
  stream_->open_outputs(streams, files_);
}

void Runner::open_records() {
  if (invocation_.diff_path) {
    io::check_format(*invocation_.diff_path, {1, 1, 3});
    diff_file_ = &open_output(io::path_of(*invocation_.diff_path));
  }
  if (invocation_.report_path) report_file_ = &open_output(*invocation_.report_path);
  if (invocation_.trace_path) trace_file_ = &open_output(*invocation_.trace_path);
}

void Runner::load() {
  if (invocation_.is_streamed() || invocation_.expects_pictures() || saves_pictures_) {
    stream_ = std::make_unique<suite::StreamedRun>(invocation_);
  }
  driver::Inputs inputs = stream_ ? driver::Inputs{} : invocation_.read_inputs();
  loaded_ = stream_ ? stream_->load() : invocation_.load(inputs);
  loaded_.diagnostics = invocation_.renumbered(std::move(loaded_.diagnostics));
  print_diagnostics(loaded_.diagnostics);
  if (!loaded_.program) {
    if (report_file_ != nullptr) report_file_->write(console::report(nullptr, loaded_.diagnostics));
    commit_records();
    throw EarlyExit{Status::BadInput};
  }
  std::vector<std::string> results = invocation_.compared();
  for (const console::Assignment& output : invocation_.outputs) results.push_back(output.name);
  results.insert(results.end(), invocation_.printed.begin(), invocation_.printed.end());
  if (stream_) {
    run_ = std::make_unique<driver::Run>(stream_->start(std::move(results)));
    sample_rate_ = stream_->sample_rate();
    return;
  }
  sample_rate_ = driver::sample_rate_of(inputs);
  run_ = std::make_unique<driver::Run>(loaded_.program, std::move(inputs), invocation_.settings);
  run_->ask_for(std::move(results));
}

void Runner::print_result(const driver::Run& run, const std::string& name, const std::string& title) {
  const io::Array array = run.read(name);
  print(fmt::format("{}: {} {}\n", title, base::name(array.type()), base::format_shape(array.shape())));
  io::print_array(array, print);
}

const base::Diagnostics& Runner::run_diagnostics() const {
  return stream_ ? stream_->diagnostics() : run_->diagnostics();
}

void Runner::execute(suite::ItemHooks hooks) {
  std::vector<emu::Observer*> observers;
  emu::Tracer tracer([this](std::string_view line) { trace_file_->write(line); }, invocation_.trace_limit);
  if (trace_file_ != nullptr) observers.push_back(&tracer);
  ProgressBar bar("running");
  const auto show = [&bar](double share) { bar.show(share); };
  hooks.observers = observers;
  if (bar.enabled()) hooks.progress = show;
  hooks.after = [this, told = hooks.after](std::int64_t item, const driver::Run& run) {
    for (const std::string& name : invocation_.printed) {
      if (is_per_item(name)) print_result(run, name, fmt::format("{}, item {}", name, item));
    }
    if (told) told(item, run);
  };
  stream_ ? stream_->execute(*run_, hooks) : run_->execute(observers, hooks.progress);
  bar.clear();
  if (trace_file_ != nullptr) trace_file_->flush();
  print_diagnostics(invocation_.renumbered(run_diagnostics()));
  if (tracer.truncated()) {
    print_aside(fmt::format(
        "vcop: the trace stopped at its limit of {}; --trace-limit raises it\n",
        base::counted(static_cast<std::int64_t>(invocation_.trace_limit), "line", base::Digits::Grouped)));
  }
}

Status Runner::finish(std::optional<std::int64_t> cycles_on_one_core) {
  base::Diagnostics diagnostics = loaded_.diagnostics;
  std::ranges::move(invocation_.renumbered(run_diagnostics()), std::back_inserter(diagnostics));
  if (report_file_ != nullptr) {
    report_file_->write(stream() != nullptr
                            ? console::report(stream_->totals(), program()->has_frames(), diagnostics)
                            : console::report(run_.get(), diagnostics, cycles_on_one_core));
    report_file_->flush();
  }
  if (const Status status = judge(diagnostics, invocation_, Status::Fault); status != Status::Success) {
    commit_records();
    return status;
  }

  for (const std::string& name : invocation_.printed) {
    if (!is_per_item(name)) print_result(*run_, name, name);
  }
  const bool matches = compare_expectations();
  for (const auto& [names, file] : outputs_) {
    io::write_data(*file, run_->read(names.name), names.value, sample_rate_);
    file->flush();
  }
  files_.commit();
  return matches ? Status::Success : Status::Failed;
}

void Runner::commit_records() {
  if (report_file_ != nullptr) report_file_->commit();
  if (trace_file_ != nullptr && run_) trace_file_->commit();
}

bool Runner::compare_expectations() {
  // The picture is of the first mismatch, or else of the last comparison.
  std::optional<driver::Verdict> drawn;
  bool all_match = true;
  for (const auto& [name, source] : invocation_.expectations) {
    std::optional<driver::Verdict> verdict;
    std::optional<suite::WrongBuffer> wrong;
    if (const auto data = expected_.find(name); data != expected_.end()) {
      verdict = run_->compare(name, std::move(data->second), invocation_.criterion(name));
      if (!verdict->matches()) wrong.emplace(name, *verdict);
    } else if (const suite::WrongItem* item = stream_->wrong_item(name)) {
      verdict = item->verdict;
      stream() != nullptr ? wrong.emplace(name, *item) : wrong.emplace(name, *verdict);
    } else if (diff_file_ != nullptr) {
      verdict = {run_->read(name), run_->read(name)};
    }
    const std::string within =
        invocation_.tolerance > 0 ? fmt::format(", within {}", invocation_.tolerance) : "";
    print(wrong ? console::describe(*wrong)
                : fmt::format("{} matches {}{}\n", name, base::printable(source.path), within));
    if (all_match && diff_file_ != nullptr) drawn = std::move(verdict);
    all_match = all_match && !wrong;
  }
  if (drawn) {
    io::write_data(*diff_file_, io::draw_difference(drawn->actual, drawn->expected, invocation_.tolerance),
                   *invocation_.diff_path);
    diff_file_->flush();
  }
  return all_match;
}

}  // namespace vcop::cli
