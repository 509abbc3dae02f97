// Runs a whole program, on all its cores. This is the entry to the emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "emu/cores/pacer.hpp"
#include "emu/eve.hpp"

namespace vcop::emu {

/// Gives the cores their turns. Core 0 runs until it waits for the others, then core 1 does, and so on; when
/// all wait, they all go on. That order defines a run's results and diagnostics, and run() keeps to them when
/// it puts the cores on host threads.
///
/// A copy is a snapshot. It takes about 200 KB for each core, and shares the frames' pages and the lists of
/// transfers.
class Sequencer {
 public:
  Sequencer(const std::shared_ptr<const isa::Program>& program, const Settings& settings);

  /// Before the first step: sets a frame, or a buffer on every core. See Machine::supply().
  void supply(isa::BufferId id, std::vector<std::uint8_t> contents);
  /// Before the first step: supplies what is marked `state` as an earlier run left it, each core's from that
  /// core.
  void carry_state(const Sequencer& previous);
  const std::vector<isa::BufferId>& supplied() const { return eves_[0].supplied(); }
  /// Before the first step, for a copy that runs beside others: gives it compiled code of its own, so that it
  /// holds up no other thread, and keeps its cores on the caller's.
  void keep_to_one_thread();

  /// The core whose turn it is does the one thing that it stands before or, if it waits, passes the turn on.
  void step(Observers observers = {});
  /// The same, except that in a command it goes on as Core::advance() does.
  void advance(Observers observers = {});
  /// To the end, or to a fault, and then selects core 0. Only a run that is not observed uses host threads.
  void run(Observers observers = {}, const Progress& progress = {});

  /// At the end of the program, or at a fault. A fault leaves its core before the instruction that raised it.
  bool stopped() const { return has_ended_ || system().log.faulted(); }
  const base::Diagnostics& diagnostics() const { return system().log.diagnostics(); }
  const isa::Program& program() const { return eve().program(); }
  /// A rough share of the work that is done, from 0 to 1. It looks at every step, so do not ask after each.
  double progress() const;
  /// The memory that this snapshot takes, leaving out what it shares with an earlier one of the same run.
  std::int64_t bytes_apart_from(const Sequencer& earlier) const;

  /// The cores that run. Only the selected one has the frames, the log and the probes.
  std::span<const Eve> eves() const { return eves_; }
  /// The core that takes the next step.
  int turn() const { return turn_; }
  int selected() const { return selected_; }
  /// Changes nothing but which core is shown. Each step selects the core whose turn it is.
  void select(int core);

  // The selected core. See Eve.
  const Eve& eve() const { return eves_[selected_]; }
  Eve& eve() { return eves_[selected_]; }
  const Position& position() const { return eve().position(); }
  Tile tile() const { return eve().tile(); }
  const isa::Command* command() const { return eve().command(); }
  const isa::Statement* statement() const { return eve().statement(); }
  const isa::Transfer* transfer() const { return eve().transfer(); }
  base::Span span() const { return eve().span(); }
  CommandRun upcoming_run() const { return eve().upcoming_run(); }
  /// Its VCOP's cycles up to this point or, at the end of the program, those of the whole run.
  std::int64_t cycles_so_far() const { return has_ended_ ? totals().cycles : eve().cycles_so_far(); }
  const System& system() const { return eve().system(); }
  const Machine& machine() const { return eve().machine(); }
  Machine& machine() { return eves_[selected_].machine(); }
  const Core& core() const { return eve().core(); }
  Core& core() { return eves_[selected_].core(); }
  const Probes& probes() const { return eve().probes(); }
  Probes& probes() { return eves_[selected_].probes(); }
  const DmaController& dma() const { return eve().dma(); }

  // The sums over the cores, except that Totals::cycles is the time of the whole run.
  Totals totals() const;
  /// In the order of Program::commands().
  std::vector<CommandStats> command_stats() const;
  /// In the order in which they first ran on core 0, and then those of later cores alone.
  std::vector<TransferStats> transfer_stats() const;
  std::int64_t ddr_bytes() const;

 private:
  void take_step(void (Eve::*motion)(Observers), Observers observers);
  bool finish_on_threads(const Progress& progress);
  void meet();
  void end();

  std::vector<Eve> eves_;
  int turn_ = 0;
  int selected_ = 0;
  bool has_ended_ = false;
};

}  // namespace vcop::emu
