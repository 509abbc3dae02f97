#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/sequencer.hpp"

namespace vcop::debugger {

/// The steps from the start of the program. A step is an instruction, a VLOOP, a transfer, a WAIT, a SWITCH,
/// a VIEW or the start of a tile block.
using Time = std::int64_t;

/// The machine at one moment of a run, and what it has just done. A copy is a snapshot.
class State {
 public:
  explicit State(emu::Sequencer start) : sequencer_(std::move(start)) {}

  /// `observer` sees the step too.
  void step(emu::Observer* observer = nullptr);

  Time time() const { return time_; }
  /// What `next` counts: the iterations that have ended, and the steps taken outside commands.
  std::int64_t strides() const { return strides_; }
  /// Grows with the host time that a replay from the start would take. An instruction is 1.
  std::int64_t work() const { return work_; }

  const emu::Sequencer& sequencer() const { return sequencer_; }
  emu::Sequencer& sequencer() { return sequencer_; }
  const isa::Program& program() const { return sequencer_.program(); }
  const emu::Machine& machine() const { return sequencer_.machine(); }
  const emu::CommandRun& run() const { return sequencer_.core().run(); }
  bool running() const { return sequencer_.core().busy(); }
  bool ended() const { return sequencer_.stopped(); }

  /// The latest access of each instruction of the command, by its place in the body; until the next transfer.
  const std::vector<std::optional<emu::Access>>& accesses() const { return accesses_; }
  /// The place in the body of the instruction that made the very last one.
  std::optional<std::size_t> last_accessor() const { return last_accessor_; }
  /// Those of the latest transfer, until the next command starts.
  const std::vector<emu::Move>& moves() const { return moves_; }

 private:
  class Recorder;

  emu::Sequencer sequencer_;
  Time time_ = 0;
  std::int64_t strides_ = 0;
  std::int64_t work_ = 0;
  std::vector<std::optional<emu::Access>> accesses_;
  std::optional<std::size_t> last_accessor_;
  std::vector<emu::Move> moves_;
};

}  // namespace vcop::debugger
