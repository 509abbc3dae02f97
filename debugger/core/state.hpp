// The debugger's interface to the emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "debugger/core/names.hpp"
#include "debugger/core/timetable.hpp"
#include "debugger/core/written_places.hpp"
#include "emu/sequencer.hpp"

namespace vcop::debugger {

/// The steps from the start of the program. A step is an instruction, a VLOOP, a transfer, a WAIT, a SWITCH,
/// a VIEW, a `.core`, the start of a tile block, or a core that waits passing the turn to the next.
using Time = std::int64_t;

/// The machine at one moment of a run, and what it has just done. The commands and the panes read the
/// emulator only through this. A copy is a snapshot. Of several cores it shows one, which after a step is the
/// one whose turn it is.
class State {
 public:
  /// Called now and then in a long run. It may throw Interrupted.
  using Poll = std::function<void(const State&)>;

  /// How many instructions in a leap take as long as one step.
  static constexpr std::int64_t leap_speed = 64;

  explicit State(emu::Sequencer start);

  /// Takes one step, which `observer` sees too. The core that is shown has the turn.
  /// A step may pass any number of idle iterations, so it polls; if that throws, the state is left unsound.
  void step(emu::Observer* observer = nullptr, const Poll& poll = {});

  /// Whether the JIT can take iterations of the present run, and the run stands at the start of one.
  bool can_leap() const { return leaps_ && starts_iteration(); }
  /// Goes where steps would, to the start of a later iteration of the present run, with the JIT doing most
  /// of the work. If some iteration on the way raises a diagnostic, ends the run or is refused by the JIT, it
  /// returns that one's number and leaves the state unsound, as it does if the poll throws.
  std::optional<std::int64_t> leap(const Timetable& timetable, std::int64_t iteration, const Poll& poll);
  /// For the rest of the present run, whose loops no longer follow from its parameters.
  void forbid_leaps() { leaps_ = false; }

  Time time() const { return time_; }
  /// What `step` counts: a core's own steps. A wait is one of them once every core has got there.
  std::int64_t steps_of(int core) const {
    return core == sequencer_.turn() ? time_ - others_steps_ : cores_[core].steps;
  }
  /// What `next` counts: a core's iterations that have ended, and the steps that it has taken outside
  /// commands.
  std::int64_t coarse_steps_of(int core) const { return cores_[core].coarse_steps; }
  std::int64_t coarse_steps() const { return shown().coarse_steps; }
  /// A measure of the host time that a replay from the start would take. A step is 1, or less where a replay
  /// would leap. It does not depend on how this state was reached.
  std::int64_t work() const { return work_ / leap_speed; }
  /// The moment just after the VLOOP of the present run, or else of the last.
  Time run_began() const { return run_began_; }

  /// How many cores run, and which is shown.
  int cores() const { return static_cast<int>(cores_.size()); }
  int core() const { return sequencer_.selected(); }
  void show_core(int core) { sequencer_.select(core); }
  /// Whether the next step is this core's.
  bool has_turn() const { return core() == sequencer_.turn(); }
  /// See emu::Eve::waits().
  bool waits() const { return sequencer_.eve().waits(); }

  const isa::Program& program() const { return sequencer_.program(); }
  const emu::Machine& machine() const { return sequencer_.machine(); }
  /// The run of the present command, or else of the last.
  const emu::CommandRun& run() const { return sequencer_.core().run(); }
  bool running() const { return sequencer_.core().busy(); }
  /// Whether the run stands before the first instruction of an iteration.
  bool starts_iteration() const;
  bool ended() const { return sequencer_.stopped(); }
  bool faulted() const { return sequencer_.system().log.faulted(); }
  const base::Diagnostics& diagnostics() const { return sequencer_.diagnostics(); }

  // Where the run stands. See emu::Sequencer.
  const emu::Position& position() const { return sequencer_.position(); }
  emu::Tile tile() const { return sequencer_.tile(); }
  const isa::Command* command() const { return sequencer_.command(); }
  const isa::Statement* statement() const { return sequencer_.statement(); }
  const isa::Transfer* transfer() const { return sequencer_.transfer(); }
  /// The program's own step that the run stands before or in; null at the end.
  const isa::Step* program_step() const {
    return ended() || sequencer_.eve().at_end() ? nullptr : &program().steps[position().step];
  }
  base::Span span() const { return sequencer_.span(); }
  double progress() const { return sequencer_.progress(); }

  bool timed() const { return sequencer_.system().settings.timing; }
  bool checked() const { return sequencer_.system().settings.check; }
  const std::optional<emu::AccessTimer>& timer() const { return sequencer_.core().timer(); }

  /// Whether the caller filled a buffer, with an input or with a stream's state.
  bool was_supplied(isa::BufferId id) const;
  /// Whether a buffer started with an input or with declared contents.
  bool has_contents(isa::BufferId id) const;
  const KernelVectors& kernel_vectors() const { return shown().kernel_vectors; }
  /// Throws an Error if no statement has used the vector yet.
  const KernelVectors::Vector& kernel_vector(std::string_view name) const;
  const WrittenPlaces& written() const { return written_; }
  WrittenPlaces& written() { return written_; }

  /// The memory that a snapshot of this takes, without what it shares with an earlier one.
  std::int64_t bytes_apart_from(const State& earlier) const;

  /// For the rest of core/, which edits states, and for reading results.
  const emu::Sequencer& sequencer() const { return sequencer_; }
  emu::Sequencer& sequencer() { return sequencer_; }

  /// The latest access of each instruction of the command, by its place in the body; until the next transfer.
  const std::vector<std::optional<emu::Access>>& accesses() const { return shown().accesses; }
  /// The place in the body of the instruction that made the very last one.
  std::optional<std::size_t> last_accessor() const { return shown().last_accessor; }
  /// The moves of the latest transfer, until the next command starts.
  const std::vector<emu::Move>& moves() const { return shown().moves; }

 private:
  class Recorder;
  /// What is kept of each core.
  struct CoreRecord {
    std::int64_t steps = 0;  ///< while it does not have the turn
    std::int64_t coarse_steps = 0;
    KernelVectors kernel_vectors;
    std::vector<std::optional<emu::Access>> accesses;
    std::optional<std::size_t> last_accessor;
    std::vector<emu::Move> moves;
  };

  const CoreRecord& shown() const { return cores_[core()]; }
  CoreRecord& shown() { return cores_[core()]; }
  void pass_turn();
  void begin_run();
  /// Counts instructions or iterations of the present run.
  void add_work(std::int64_t count) { work_ += leaps_ ? count : count * leap_speed; }

  emu::Sequencer sequencer_;
  WrittenPlaces written_;  ///< by any core
  std::vector<CoreRecord> cores_;
  Time time_ = 0;
  Time others_steps_ = 0;  ///< how much of that is not the own steps of the core whose turn it is
  std::int64_t work_ = 0;  ///< in instructions of a leap
  Time run_began_ = 0;
  bool leaps_ = false;
};

}  // namespace vcop::debugger
