// Runs a whole program. This is the entry to the emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emu/core.hpp"
#include "emu/dma/controller.hpp"
#include "emu/dma/ping_pong.hpp"
#include "emu/probes.hpp"
#include "emu/scalar_core.hpp"
#include "emu/scratch.hpp"
#include "emu/system.hpp"

namespace vcop::emu {

/// Where a run is in its program.
struct Position {
  std::size_t step = 0;
  std::size_t tile = 0;
  std::size_t part = 0;  ///< in a tile: counts through the fetches, the commands and the drains
  int repeat = 0;
  bool operator==(const Position&) const = default;
};

/// Plays the scalar core: it takes a program's steps in order, and hands them to VCOP and to DMA. It always
/// stands before something that will happen: a VLOOP, an instruction, a transfer, a WAIT, a SWITCH, a VIEW or
/// a `.tiles`.
///
/// A copy is a snapshot. It takes about 200 KB, so keep it off small stacks, and shares the frames' pages and
/// the lists of transfers.
class Sequencer {
 public:
  Sequencer(std::shared_ptr<const isa::Program> program, const Settings& settings);

  /// Before the first step. See Machine::supply().
  void supply(isa::BufferId id, std::vector<std::uint8_t> contents);
  const std::vector<isa::BufferId>& supplied() const { return supplied_; }

  /// Does the one thing that it stands before.
  void step(Observers observers = {});
  /// The same, except that in a command it goes on as Core::advance() does.
  void advance(Observers observers = {});
  void run(Observers observers = {});

  /// At the end of the program, or at a fault. A fault leaves it before the instruction that raised it.
  bool stopped() const { return system_.log.faulted() || at_end(); }
  const Position& position() const { return position_; }
  Tile tile() const;
  /// The command that is running or about to start; or null.
  const isa::Command* command() const;
  /// The instruction that it stands before; null outside a running command.
  const isa::Statement* statement() const;
  /// The FETCH or DRAIN that it stands before; or null.
  const isa::Transfer* transfer() const;
  /// Of whatever it stands before; nowhere at the end.
  base::Span span() const;
  /// A rough share of the work that is done, from 0 to 1. It looks at every step, so do not ask after each.
  double progress() const;
  /// The run that command() is about to start with, patches and the scalar core's writes included. It works
  /// on a copy of the machine, so do not ask after each instruction.
  CommandRun upcoming_run() const;
  /// VCOP's cycles up to this point or, at the end of the program, those of the whole run.
  std::int64_t cycles_so_far() const;
  /// The memory that this snapshot takes, leaving out what it shares with an earlier one of the same run.
  std::int64_t bytes_apart_from(const Sequencer& earlier) const;

  const isa::Program& program() const { return *system_.program; }
  const System& system() const { return system_; }
  const Machine& machine() const { return system_.machine; }
  Machine& machine() { return system_.machine; }
  const Core& core() const { return core_; }
  Core& core() { return core_; }
  const Probes& probes() const { return probes_; }
  Probes& probes() { return probes_; }
  const DmaController& dma() const { return dma_; }
  const base::Diagnostics& diagnostics() const { return system_.log.diagnostics(); }
  Totals totals() const { return system_.schedule.totals(); }

 private:
  bool at_end() const { return position_.step == program().steps.size(); }
  ScalarCore::Scope scope() { return {system_, dma_.hazards(), tile()}; }
  void begin(Observers observers);
  void renew_scratch();
  std::size_t command_number() const;
  bool is_prepared() const { return position_.repeat != 0 || command()->continues_call; }
  void start_command(Observers observers);
  void finish_run();
  void finish_command();
  void move_on();
  void settle();
  bool begin_block(const isa::TileBlock& tiles);
  void end_block(const isa::TileBlock& tiles);

  System system_;
  Core core_;
  DmaController dma_;
  ScalarCore scalar_core_;
  Probes probes_;
  PingPong ping_pong_;
  Scratch scratch_;
  Position position_;
  const isa::TileBlock* block_ = nullptr;  ///< the one that is running, with what depends on data worked out
  std::size_t commands_before_ = 0;        ///< in the steps before this one
  std::vector<isa::BufferId> supplied_;
};

}  // namespace vcop::emu
