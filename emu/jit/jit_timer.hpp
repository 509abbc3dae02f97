// Connects compiled code to the cycle model.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "emu/observer.hpp"
#include "emu/timing/analytic_timer.hpp"

namespace vcop::emu::jit {

/// Times one run under the JIT. Where the cycles depend on data, compiled code hands it a record, and as an
/// observer it keeps its own of the iterations that the reference engine runs. It is a value.
class JitTimer : public Observer {
 public:
  JitTimer(const isa::Program& program, const CommandRun& run, std::vector<Tap> taps);
  /// For a stretch of compiled iterations in a run that an AccessTimer times. It is no observer then.
  JitTimer(const isa::Program& program, const CommandRun& run, const Pipeline& pipeline)
      : taps_(taps_of(program, run)), timer_(std::in_place, program, run, pipeline) {}

  std::span<const Tap> taps() const { return taps_; }
  /// See ReplayTimer::feed().
  void feed(std::uint64_t iterations, const isa::LaneMask* masks, const std::int32_t* addresses);
  /// At the end of such a stretch.
  const Pipeline& pipeline() const { return timer_->pipeline(); }
  /// The beats of a run that has taps; the others are left to an AnalyticTimer.
  Beats finish() { return timer_->finish(); }

  void accessing(const Context& context, const isa::Statement& statement, const Access& access) override;
  void iteration_ended(const Context& context) override;

 private:
  std::vector<Tap> taps_;
  std::optional<ReplayTimer> timer_;
  std::vector<isa::LaneMask> masks_;  ///< of the present iteration
  std::vector<std::int32_t> addresses_;
};

}  // namespace vcop::emu::jit
