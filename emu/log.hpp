// Collects a run's warnings, each once, and its fault.
#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/warning.hpp"

namespace vcop::emu {

/// The diagnostics of a run. A fault is the last, since it ends the run.
class Log {
 public:
  explicit Log(base::WarningSet silenced = {}) : silenced_(silenced) {}

  /// Whether a warning would be news: it is not silenced, not allowed, and not yet reported for this
  /// statement or transfer. Ask before building its message.
  template <class Subject>
  bool wants(const Subject& subject, base::Warning warning) const {
    return !silenced_.contains(warning) && !subject.allowed.contains(warning) &&
           !reported_.contains({&subject, warning});
  }
  template <class Subject>
  void warn(const Subject& subject, base::Warning warning, base::Diagnostic diagnostic) {
    if (!wants(subject, warning)) return;
    reported_.emplace(&subject, warning);
    diagnostics_.push_back(std::move(diagnostic));
  }
  /// A warning about the whole run, which no instruction can allow.
  void warn(base::Warning warning, base::Diagnostic diagnostic) {
    if (!silenced_.contains(warning)) diagnostics_.push_back(std::move(diagnostic));
  }
  void fault(base::Diagnostic diagnostic) {
    faulted_ = true;
    diagnostics_.push_back(std::move(diagnostic));
  }

  bool faulted() const { return faulted_; }
  const base::Diagnostics& diagnostics() const { return diagnostics_; }
  /// Roughly the memory that it takes.
  std::int64_t bytes() const {
    constexpr std::int64_t text_of_one = 512;
    return std::ssize(diagnostics_) * (static_cast<std::int64_t>(sizeof(base::Diagnostic)) + text_of_one);
  }

 private:
  base::WarningSet silenced_;
  std::set<std::pair<const void*, base::Warning>> reported_;
  base::Diagnostics diagnostics_;
  bool faulted_ = false;
};

}  // namespace vcop::emu
