#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emu/checks/checker.hpp"
#include "emu/context.hpp"
#include "emu/system.hpp"
#include "emu/timing/timer.hpp"

namespace vcop::emu {

/// The sums over all runs of one command.
struct CommandStats {
  const isa::Command* command = nullptr;
  std::uint64_t runs = 0;
  std::uint64_t iterations = 0;
  Overhead overhead;
  Beats beats;
  Engine engine = Engine::Reference;
  std::string fallback;  ///< why the JIT did not run it, if it was meant to

  std::int64_t cycles() const { return overhead.cycles() + beats.cycles; }
};

/// VCOP itself: it starts each run of a command, hands it to an engine, and keeps the accounts.
class Core {
 public:
  explicit Core(const isa::Program& program);

  /// Copies the parameter block. `number` is the command's place in Program::commands().
  void start(System& system, std::size_t number, int repeat, Tile tile, Observers observers);
  /// After start(), moves on to the first instruction that happens.
  void settle(System& system, Observers observers);
  /// One instruction.
  void step(System& system, Observers observers);
  /// To the end of the run, or of a slice of it short enough to keep the caller responsive.
  void advance(System& system, Observers observers);

  bool busy() const { return !run_.done; }
  /// The present run, or else the last.
  const CommandRun& run() const { return run_; }
  CommandRun& run() { return run_; }
  const std::optional<Timer>& timer() const { return timer_; }
  /// Of the same run, with timing on.
  const Overhead& overhead() const { return overhead_; }
  /// In the order of Program::commands().
  const std::vector<CommandStats>& stats() const { return stats_; }

 private:
  Context context(System& system, Observers observers);
  void retire_if_done(const Context& context, System& system);

  CommandRun run_;
  std::size_t number_ = 0;
  std::optional<Timer> timer_;
  Overhead overhead_;
  Checker checker_;
  std::vector<Observer*> with_checker_;  ///< context() fills it afresh, so a copy's is never stale
  /// Of the run before, which hides this one's decoding; -1 if there was none.
  std::int64_t last_beats_ = -1;
  std::vector<CommandStats> stats_;
};

}  // namespace vcop::emu
