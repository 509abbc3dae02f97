#include "api/c/bench.hpp"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include <boost/program_options/parsers.hpp>

#include "api/c/recorder.hpp"
#include "base/text.hpp"
#include "console/diagnostics.hpp"
#include "console/profile/view.hpp"
#include "console/report.hpp"

namespace vcop::runtime {
namespace {

void print_aside(const std::string& text) {
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

/// The bench may change its folder before the file is written.
std::optional<std::string> anchored(const std::optional<std::string>& path) {
  return path && !path->empty() ? std::optional<std::string>(std::filesystem::absolute(*path)) : path;
}

}  // namespace

void print_diagnostic(const base::Diagnostic& diagnostic) {
  print_aside(console::render(diagnostic, console::Style::of(console::Stream::Error)));
}

console::Arguments Bench::parse_options(const std::string& text) try {
  std::vector<console::OptionGroup> groups{
      {"Running", select_options(console::run_options(),
                                 {"Wno-", "Werror", "Werror=", "engine", "check", "fill", "max-iterations",
                                  "report", "trace", "trace-limit", "no-timing", "clock", "switch-cycles"})}};
  groups.push_back({"Benches",
                    {{"profile", "", "print the profile of all calls at exit"},
                     {"record", "FOLDER", "save calls as test cases"}}});
  const std::vector<std::string> words = console::po::split_unix(text, " \t\n");
  console::Arguments options(groups, words, "VCOP_OPTIONS",
                             "the manual's page on C test benches lists its options");
  if (!options.operands().empty()) {
    console::usage_error(
        fmt::format("VCOP_OPTIONS holds only options, and '{}' is none", options.operands()[0]));
  }
  if (options.has("profile") && options.has("no-timing")) {
    console::usage_error("--profile needs the cycle model, so it cannot run with --no-timing");
  }
  return options;
} catch (const std::runtime_error& error) {
  console::usage_error(fmt::format("VCOP_OPTIONS cannot be split into words: {}", error.what()));
}

Bench::Bench(const console::Arguments& options)
    : invocation_(console::make_invocation(options, {})),
      wants_profile_(options.has("profile")),
      record_folder_(anchored(options.get("record"))),
      device_(invocation_.settings) {
  if (invocation_.settings.engine == emu::Engine::Jit && !emu::jit::unavailable_reason().empty()) {
    base::fail("no-jit", {}, "the JIT cannot run: {}", emu::jit::unavailable_reason());
  }
  invocation_.report_path = anchored(invocation_.report_path);
  std::error_code error;
  // A path that cannot be written shows now, and not after a long run.
  if (invocation_.report_path && !std::filesystem::is_fifo(*invocation_.report_path, error)) {
    io::OutputFile{*invocation_.report_path};
  }
  error.clear();
  if (record_folder_) std::filesystem::create_directories(*record_folder_, error);
  if (error) base::fail("cannot-write", {*record_folder_}, "cannot make the folder: {}", error.message());
  if (invocation_.trace_path) {
    trace_file_.emplace(*invocation_.trace_path);
    observers_.push_back(&tracer_.emplace([this](std::string_view line) { trace_file_->write(line); },
                                          invocation_.trace_limit));
  }
}

void Bench::attempt(const LoadedKernel& kernel, const auto& work) {
  try {
    work();
  } catch (const base::Error& error) {
    device_.system().log.fault(error.diagnostic(kernel.program->source, base::Severity::Fault));
  }
  if (device_.system().log.diagnostics().size() > printed_.size()) print_news(kernel);
}

void Bench::init(vcop_kernel& kernel, const vcop_argument* arguments, std::uint16_t* block,
                 TripCounts trips) {
  const LoadedKernel& loaded = device_.load(kernel);
  attempt(loaded, [&] { device_.init(loaded, arguments, block, trips); });
}

void Bench::run(vcop_kernel& kernel, const std::uint16_t* block) {
  LoadedKernel& loaded = device_.load(kernel);
  plans_in_call_ = 0;
  attempt(loaded, [&] { device_.run(loaded, block, observers_, *this); });
}

void Bench::starting(const RunPlan& /*plan*/) {
  if (record_folder_) before_plan_ = std::make_unique<emu::Machine>(device_.system().machine);
  if (invocation_.report_path) plan_start_ = std::chrono::steady_clock::now();
}

void Bench::ended(const RunPlan& plan) {
  if (invocation_.report_path) host_time_ += std::chrono::steady_clock::now() - plan_start_;
  if (!record_folder_) return;
  // A warning from k_init() counts for the run that follows it.
  const std::size_t logged = device_.system().log.diagnostics().size();
  const bool has_news = std::exchange(logged_before_plan_, logged) != logged;
  const LoadedKernel& kernel = plan.kernel();
  std::string stem = fmt::format("{}/{}-{}", *record_folder_, kernel.compiled.name, kernel.calls);
  if (++plans_in_call_ > 1) stem += fmt::format("-part{}", plans_in_call_);
  if (kernel.calls > 1 && !has_news) return;
  try {
    std::string path = record_call(plan, *before_plan_, invocation_.settings, stem);
    if (logged > printed_.size()) cases_to_debug_.push_back(std::move(path));
  } catch (const base::Error& error) {
    print_aside(base::printable(fmt::format("vcop: {} is not recorded: {}", stem, error.message)) + "\n");
  }
}

void Bench::print_news(const LoadedKernel& kernel) {
  const emu::Log& log = device_.system().log;
  bool fails = false;
  for (base::Diagnostic diagnostic : std::span(log.diagnostics()).subspan(printed_.size())) {
    diagnostic.notes.push_back({fmt::format("in a call of {}()", kernel.compiled.name)});
    print_diagnostic(diagnostic);
    fails = fails || invocation_.warnings.fails(diagnostic);
    printed_.push_back(std::move(diagnostic));
  }
  for (const std::string& path : std::exchange(cases_to_debug_, {})) {
    print_aside(base::printable("vcop: to see the call: vcop debug " + console::shell_word(path)) + "\n");
  }
  if (log.faulted()) {
    finish();
    std::abort();
  }
  if (!fails) return;
  print_aside("vcop: failed because of a warning, under -Werror\n");
  std::exit(1);
}

void Bench::abort(const base::Diagnostic& fault) {
  print_diagnostic(printed_.emplace_back(fault));
  finish();
  std::abort();
}

void Bench::finish() try {
  if (std::exchange(is_finished_, true)) return;
  std::fflush(nullptr);
  const profile::Profile all = device_.profile();
  if (wants_profile_ && !device_.system().log.faulted()) {
    const console::ProfileView view{all, console::Style::of(console::Stream::Error)};
    print_aside(describe_profile(view));
  }
  if (invocation_.report_path) {
    io::write_file(*invocation_.report_path, console::report(all, host_time_.count(), printed_));
  }
  if (trace_file_) trace_file_->commit();
  if (tracer_ && tracer_->truncated()) {
    print_aside("vcop: the trace stopped at its limit; --trace-limit raises it\n");
  }
} catch (const base::Error& error) {
  print_diagnostic(error.diagnostic());
  trace_file_.reset();
  std::_Exit(2);
}

}  // namespace vcop::runtime
