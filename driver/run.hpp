// Runs a loaded program on its inputs, and reads its results.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/load.hpp"
#include "driver/results.hpp"
#include "emu/sequencer.hpp"

namespace vcop::driver {

/// One run of a program. Bad names and bad data throw base::Error; what goes wrong while running is a
/// diagnostic.
class Run {
 public:
  /// Ready to start, with the inputs in place. Every buffer marked `in` must have one.
  Run(const std::shared_ptr<const isa::Program>& program, Inputs inputs, const emu::Settings& settings);

  /// Of a run that has not been executed. The two share their compiled code, and their frames until one
  /// writes.
  Run copy() const;

  /// Names the results that will be read, before the run: a probe is recorded, and an unset buffer is a
  /// warning.
  void ask_for(std::vector<std::string> names);

  /// Runs to the end, or to a fault. `progress` is called up to 50 times a second, with a share from 0 to 1.
  void execute(emu::Observers observers = {}, const std::function<void(double)>& progress = {});

  bool faulted() const { return sequencer_->system().log.faulted(); }
  /// Those of execute().
  const base::Diagnostics& diagnostics() const { return diagnostics_; }
  /// What execute() took.
  double host_seconds() const { return host_seconds_; }

  io::Array read(std::string_view name) const;
  Verdict compare(std::string_view name, io::Data expected, Criterion criterion = {}) const;

  const isa::Program& program() const { return sequencer_->program(); }
  /// For cycles and statistics, and for a debugger to copy and step.
  const emu::Sequencer& sequencer() const { return *sequencer_; }
  emu::Sequencer& sequencer() { return *sequencer_; }

 private:
  Run() = default;

  std::unique_ptr<emu::Sequencer> sequencer_;
  std::vector<std::string> asked_for_;
  base::Diagnostics diagnostics_;
  double host_seconds_ = 0;
};

}  // namespace vcop::driver
