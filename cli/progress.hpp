// Shows the progress of a long run.
#pragma once

#include <chrono>
#include <string>

namespace vcop::cli {

/// A bar on standard error, which appears only on a terminal, and only once the work has taken a while.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  bool enabled() const { return enabled_; }
  /// `share` runs from 0 to 1. It may be called very often.
  void show(double share);
  /// Frees the line for other output.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool enabled_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds(500);
};

}  // namespace vcop::cli
