#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/load.hpp"
#include "emu/sequencer.hpp"
#include "io/compare.hpp"

namespace vcop::driver {

/// A buffer beside what was expected of it.
struct Verdict {
  io::Array actual;
  io::Array expected;
  io::Comparison comparison;  ///< of what both have, if a `length:` makes their sizes differ

  bool matches() const { return actual.size() == expected.size() && comparison.matches(); }
  /// "3 of 64 elements differ, by at most 9"
  std::string summary() const;
};

/// One run of a program. Bad names and bad data throw base::Error; what goes wrong while running is a
/// diagnostic.
class Run {
 public:
  /// Ready to start, with the inputs in place. Every buffer marked `in` must have one.
  Run(std::shared_ptr<const isa::Program> program, Inputs inputs, const emu::Settings& settings);

  /// Runs to the end, or to a fault. `progress` is called up to 50 times a second, with a share from 0 to 1.
  void execute(emu::Observers observers = {}, const std::function<void(double)>& progress = {});

  bool faulted() const { return sequencer_->system().log.faulted(); }
  const base::Diagnostics& diagnostics() const { return sequencer_->diagnostics(); }
  /// What execute() took.
  double host_seconds() const { return host_seconds_; }

  io::Array read(std::string_view name) const;
  Verdict compare(std::string_view name, io::Data expected, std::uint64_t tolerance = 0) const;

  const isa::Program& program() const { return sequencer_->program(); }
  /// For cycles and statistics, and for a debugger to copy and step.
  const emu::Sequencer& sequencer() const { return *sequencer_; }
  emu::Sequencer& sequencer() { return *sequencer_; }

 private:
  std::unique_ptr<emu::Sequencer> sequencer_;
  double host_seconds_ = 0;
};

/// Finds a buffer to read once the run has ended. Throws for scratch whose memory a later buffer uses.
isa::BufferId find_result(const isa::Program& program, std::string_view name);

/// Run::compare(), on any state of the machine.
Verdict compare(const isa::Program& program, const emu::Machine& machine, isa::BufferId id, io::Data expected,
                std::uint64_t tolerance = 0);

}  // namespace vcop::driver
