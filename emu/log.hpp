// Collects a run's warnings, each once, and its fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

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
    warned_.emplace_back(Key{&subject, warning}, diagnostics_.size());
    add(std::move(diagnostic));
  }
  /// A warning about the whole run, which no instruction can allow.
  void warn(base::Warning warning, base::Diagnostic diagnostic) {
    if (!silenced_.contains(warning)) add(std::move(diagnostic));
  }
  void fault(base::Diagnostic diagnostic) {
    faulted_ = true;
    add(std::move(diagnostic));
  }

  /// With several cores, the one that each diagnostic names in a note from now on.
  void set_core(std::optional<int> core) { core_ = core; }
  std::optional<int> core() const { return core_; }
  /// Adds the warnings about statements and transfers that are news, from a copy that another core has
  /// written to.
  void merge(const Log& other) {
    for (const auto& [key, place] : other.warned_) {
      if (!reported_.insert(key).second) continue;
      warned_.emplace_back(key, diagnostics_.size());
      diagnostics_.push_back(other.diagnostics_[place]);
    }
  }

  base::WarningSet silenced() const { return silenced_; }
  bool faulted() const { return faulted_; }
  const base::Diagnostics& diagnostics() const { return diagnostics_; }
  /// Roughly the memory that it takes.
  std::int64_t bytes() const {
    constexpr std::int64_t text_of_one = 512;
    return std::ssize(diagnostics_) * (static_cast<std::int64_t>(sizeof(base::Diagnostic)) + text_of_one);
  }

 private:
  using Key = std::pair<const void*, base::Warning>;

  void add(base::Diagnostic diagnostic) {
    if (core_)
      diagnostic.notes.insert(diagnostic.notes.begin(), base::Note{"on core " + std::to_string(*core_)});
    diagnostics_.push_back(std::move(diagnostic));
  }

  base::WarningSet silenced_;
  std::optional<int> core_;
  std::set<Key> reported_;
  std::vector<std::pair<Key, std::size_t>>
      warned_;  ///< the same in order, each with its place in diagnostics_
  base::Diagnostics diagnostics_;
  bool faulted_ = false;
};

}  // namespace vcop::emu
