// The debugger's interface to the emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "debugger/core/names.hpp"
#include "debugger/core/written_places.hpp"
#include "emu/sequencer.hpp"

namespace vcop::debugger {

/// The steps from the start of the program. A step is an instruction, a VLOOP, a transfer, a WAIT, a SWITCH,
/// a VIEW or the start of a tile block.
using Time = std::int64_t;

/// The machine at one moment of a run, and what it has just done. The commands and the panes read the
/// emulator only through this. A copy is a snapshot.
class State {
 public:
  /// Called now and then in a long run. It may throw Interrupted.
  using Poll = std::function<void(const State&)>;

  explicit State(emu::Sequencer start) : sequencer_(std::move(start)), written_(sequencer_.program()) {}

  /// Takes one step, which `observer` sees too.
  /// A step may pass any number of idle iterations, so it polls; if that throws, the state is left unsound.
  void step(emu::Observer* observer = nullptr, const Poll& poll = {});

  Time time() const { return time_; }
  /// What `next` counts: the iterations that have ended, and the steps taken outside commands.
  std::int64_t coarse_steps() const { return coarse_steps_; }
  /// A measure of the host time that a replay from the start would take. An instruction is 1.
  std::int64_t work() const { return work_; }

  const isa::Program& program() const { return sequencer_.program(); }
  const emu::Machine& machine() const { return sequencer_.machine(); }
  /// The run of the present command, or else of the last.
  const emu::CommandRun& run() const { return sequencer_.core().run(); }
  bool running() const { return sequencer_.core().busy(); }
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
  const isa::Step* program_step() const { return ended() ? nullptr : &program().steps[position().step]; }
  base::Span span() const { return sequencer_.span(); }
  double progress() const { return sequencer_.progress(); }

  bool timed() const { return sequencer_.system().settings.timing; }
  const std::optional<emu::AccessTimer>& timer() const { return sequencer_.core().timer(); }

  /// Whether the caller filled a buffer, with an input or with a stream's state.
  bool was_supplied(isa::BufferId id) const;
  /// Whether a buffer started with an input or with declared contents.
  bool has_contents(isa::BufferId id) const;
  const KernelVectors& kernel_vectors() const { return kernel_vectors_; }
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
  const std::vector<std::optional<emu::Access>>& accesses() const { return accesses_; }
  /// The place in the body of the instruction that made the very last one.
  std::optional<std::size_t> last_accessor() const { return last_accessor_; }
  /// The moves of the latest transfer, until the next command starts.
  const std::vector<emu::Move>& moves() const { return moves_; }

 private:
  class Recorder;

  emu::Sequencer sequencer_;
  WrittenPlaces written_;
  KernelVectors kernel_vectors_;
  Time time_ = 0;
  std::int64_t coarse_steps_ = 0;
  std::int64_t work_ = 0;
  std::vector<std::optional<emu::Access>> accesses_;
  std::optional<std::size_t> last_accessor_;
  std::vector<emu::Move> moves_;
};

}  // namespace vcop::debugger
