// Runs commands, on one engine or the other, and counts their cycles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emu/checks/checker.hpp"
#include "emu/context.hpp"
#include "emu/jit/engine.hpp"
#include "emu/system.hpp"
#include "emu/timing/access_timer.hpp"

namespace vcop::emu {

/// The sums over all runs of one command.
struct CommandStats {
  const isa::Command* command = nullptr;
  std::uint64_t runs = 0;
  std::uint64_t iterations = 0;
  Overhead overhead;
  Beats beats;
  Engine engine = Engine::Reference;
  std::string fallback;  ///< why the JIT did not run it, or not all of it, if it was meant to

  std::int64_t cycles() const { return overhead.cycles() + beats.cycles; }
};

/// VCOP itself: it starts each run of a command, hands it to an engine, and keeps the accounts.
class Core {
 public:
  Core(const isa::Program& program, const Settings& settings);

  /// Copies the parameter block. `number` is the command's place in Program::commands().
  void start(System& system, std::size_t number, int repeat, Tile tile, Observers observers);
  /// For a caller that plays the scalar core itself, as a C test bench does. Returns the command's number.
  std::size_t add(const isa::Command& command);
  /// Such a caller reads the block, which may lie anywhere. Its accesses may pass their bounds.
  void start(System& system, std::size_t number, int repeat, const isa::Parameters& parameters,
             Observers observers);
  /// After such a caller has changed the buffers that a command's statements belong to.
  void rebind(const isa::Program& program, std::size_t number);
  /// After such a caller has waited, so that the next command's decoding overlaps nothing.
  void drain() { last_beats_ = -1; }

  /// After start(), moves on to the first instruction that happens.
  void settle(System& system, Observers observers);
  /// One instruction.
  void step(System& system, Observers observers);
  /// To the end of the run, or of a slice of it short enough to keep the caller responsive.
  void advance(System& system, Observers observers);
  /// Whether leap() can take part in a run that began with observers.
  bool can_leap(System& system) { return jit_ && obstacle_to_jit(system).empty(); }
  /// Runs iterations on the JIT, as jit::Engine::leap() does. They must not include the last that the trip
  /// counts or the allowance give. After an early exit the run is left unsound, so keep a copy to go back to.
  void leap(System& system, std::uint64_t iterations);

  bool busy() const { return !run_.done; }
  /// The present run, or else the last.
  const CommandRun& run() const { return run_; }
  CommandRun& run() { return run_; }
  /// None with timing off, or in a run that the JIT began.
  const std::optional<AccessTimer>& timer() const { return timer_; }
  /// Of the same run, with timing on.
  const Overhead& overhead() const { return overhead_; }
  /// Null if the settings or the host rule it out.
  const jit::Engine* jit() const { return jit_.get(); }
  /// In the order of Program::commands().
  const std::vector<CommandStats>& stats() const { return stats_; }

 private:
  void begin_run(System& system, std::size_t number, int repeat, Observers observers);
  /// Why the JIT, which must exist, cannot take the present run; empty if it can.
  std::string_view obstacle_to_jit(System& system);
  void choose_engine(System& system, Observers observers);
  Context context(System& system, Observers observers);
  void retire_if_done(const Context& context, System& system);

  CommandRun run_;
  std::size_t number_ = 0;
  std::shared_ptr<jit::Engine> jit_;
  bool compiled_ = false;  ///< whether the JIT has this run
  /// With timing on, a run has one of these two.
  std::optional<AccessTimer> timer_;
  std::optional<jit::JitTimer> jit_timer_;
  Overhead overhead_;
  Checker checker_;
  /// The caller's, the checker and the JIT's timer. context() fills it afresh, so a copy's is never stale.
  std::vector<Observer*> observers_;
  /// Of the run before, which hides this one's decoding; -1 if there was none.
  std::int64_t last_beats_ = -1;
  std::vector<CommandStats> stats_;
};

}  // namespace vcop::emu
