// The device as a bench's process sees it: VCOP_OPTIONS, messages on standard error, and reports at exit.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/c/device.hpp"
#include "console/invocation.hpp"
#include "emu/checks/trace.hpp"
#include "io/output.hpp"

namespace vcop::runtime {

/// Prints a diagnostic on standard error, after whatever the bench has printed.
void print_diagnostic(const base::Diagnostic& diagnostic);

class Bench : Device::Listener {
 public:
  /// `options` are those of VCOP_OPTIONS. Throws base::Error.
  explicit Bench(const console::Arguments& options);
  static console::Arguments parse_options(const std::string& text);

  Device& device() { return device_; }

  /// Each prints what the kernel raises. A fault aborts, and a warning under -Werror exits with status 1.
  void init(vcop_kernel& kernel, const vcop_argument* arguments, std::uint16_t* block, TripCounts trips);
  void run(vcop_kernel& kernel, const std::uint16_t* block);

  [[noreturn]] void abort(const base::Diagnostic& fault);
  /// Prints the profile, and saves the report and the trace. Only the first call does anything.
  void finish();
  /// In a child process, which leaves all that to its parent.
  void skip_finish() { is_finished_ = true; }

 private:
  void starting(const RunPlan& plan) override;
  void ended(const RunPlan& plan) override;
  void attempt(const LoadedKernel& kernel, const auto& work);
  void print_news(const LoadedKernel& kernel);

  console::Invocation invocation_;
  bool wants_profile_;
  std::optional<std::string> record_folder_;
  Device device_;
  std::optional<io::OutputFile> trace_file_;
  std::optional<emu::Tracer> tracer_;
  std::vector<emu::Observer*> observers_;

  base::Diagnostics printed_;
  std::size_t logged_before_plan_ = 0;
  std::unique_ptr<emu::Machine> before_plan_;
  int plans_in_call_ = 0;
  std::vector<std::string> cases_to_debug_;
  std::chrono::steady_clock::time_point plan_start_;
  std::chrono::duration<double> host_time_{};
  bool is_finished_ = false;
};

}  // namespace vcop::runtime
