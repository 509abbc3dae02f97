// One core's way through a program.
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

/// Where a core is in its program.
struct Position {
  std::size_t step = 0;
  std::size_t tile = 0;
  std::size_t part = 0;  ///< in a tile: counts through the fetches, the commands and the drains
  int repeat = 0;
  bool operator==(const Position&) const = default;
};

/// An EVE, which users call a core: a scalar core, VCOP, the local memories and DMA. It takes a program's
/// steps in order, and hands them to VCOP and to DMA. It always stands before something that will happen: a
/// VLOOP, an instruction, a transfer, a WAIT, a SWITCH, a VIEW, a `.core` or a `.tiles`.
///
/// The cores share DDR, the claims on it, the log and the probes. One of them holds these at a time, and only
/// that one may step. A copy is a snapshot, and takes about 200 KB.
class Eve {
 public:
  Eve(std::shared_ptr<const isa::Program> program, const Settings& settings, int number);

  /// Before the first step. See Machine::supply().
  void supply(isa::BufferId id, std::vector<std::uint8_t> contents);
  const std::vector<isa::BufferId>& supplied() const { return supplied_; }

  /// Takes what the cores share from the one that holds it.
  void take_shared(Eve& holder);
  /// Takes a copy of it, to run on another thread.
  void copy_shared(const Eve& holder);
  /// Adds what a later core has done to such a copy. Their claims must not clash.
  void merge_shared(const Eve& other);
  void drop_shared();

  /// Does the one thing that it stands before. It is not at the end, waiting or faulted.
  void step(Observers observers);
  /// The same, except that in a command it goes on as Core::advance() does.
  void advance(Observers observers);
  /// The same for a caller that goes on without looking, unless there is a fault. A tile block that it
  /// begins may keep no marks for IBUFL and IBUFH until its end. See Memory::keep_ibuf_marks().
  void hurry(Observers observers);

  /// In a command that began with observers. See Core::leap().
  bool can_leap() { return core_.can_leap(system_); }
  void leap(std::uint64_t iterations) { core_.leap(system_, iterations); }

  bool at_end() const { return position_.step == program().steps.size(); }
  /// Whether it can go no further without the other cores: at a WAIT CORES, or at the end of a SPLIT block or
  /// of the program. A lone core never waits.
  bool waits() const;
  /// Waits for its own DMA and VCOP.
  void wait_for_own_work();
  /// Goes on, once every core waits.
  void pass_wait();
  /// Whether the next wait ends a SPLIT block with an APPEND, whose rows go after those of the cores before.
  bool will_append_in_turn() const;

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
  /// VCOP's cycles up to this point.
  std::int64_t cycles_so_far() const;
  /// The memory that its own state takes, and that which the cores share, leaving out what is common to it
  /// and an earlier snapshot.
  std::int64_t bytes_apart_from(const Eve& earlier) const;
  std::int64_t shared_bytes_apart_from(const Eve& earlier) const;

  const isa::Program& program() const { return *system_.program; }
  const System& system() const { return system_; }
  System& system() { return system_; }
  const Machine& machine() const { return system_.machine; }
  Machine& machine() { return system_.machine; }
  const Core& core() const { return core_; }
  Core& core() { return core_; }
  const Probes& probes() const { return probes_; }
  Probes& probes() { return probes_; }
  const DmaController& dma() const { return dma_; }
  Totals totals() const { return system_.schedule.totals(); }

 private:
  ScalarCore::Scope scope() { return {system_, dma_.hazards(), tile()}; }
  void begin(Observers observers);
  const isa::Transfer& own_transfer(const isa::Transfer& next) const;
  void skip_to_end_core();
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
  isa::TileRange tiles_;                   ///< those of it that this core does
  bool has_ended_split_ = false;           ///< whether it waits at the end of the block that position_ names
  bool is_hurried_ = false;
  std::size_t commands_before_ = 0;  ///< in the steps before this one
  std::vector<isa::BufferId> supplied_;
};

}  // namespace vcop::emu
