#pragma once

#include <cstdint>
#include <optional>

#include "debugger/core/state.hpp"

namespace vcop::debugger {

/// What expressions and panes see of a state. It refers to that state, so it lasts until the next step.
class Scene {
 public:
  /// Before a VLOOP, the counters, generators and parameters are those that the command will start with.
  explicit Scene(const State& state) : Scene(state, state) {}
  /// The registers and memory of `state`, with the position and counters of an `earlier` one. That shows
  /// what an instruction has just done, before the loops step.
  Scene(const State& state, const State& earlier);

  const State& state() const { return *state_; }
  const isa::Program& program() const { return state_->program(); }
  const emu::Machine& machine() const { return state_->machine(); }
  /// Where it stands in the program.
  const emu::Sequencer& position() const { return place_->sequencer(); }
  /// Whether the instruction at that position has been executed.
  bool is_after() const { return place_ != state_; }
  /// Of the present command, or else of the last. Its `command` is null before the first.
  const emu::CommandRun& run() const { return starting_ ? *starting_ : place_->run(); }

  /// VCOP's own so far; and once the program has ended, those of the whole run.
  std::int64_t cycles() const;

 private:
  const State* state_;
  const State* place_;
  std::optional<emu::CommandRun> starting_;
};

}  // namespace vcop::debugger
