// The moment of a run that the user is shown.
#pragma once

#include <cstdint>
#include <optional>

#include "debugger/core/state.hpp"

namespace vcop::debugger {

/// What expressions and panes see of a state. It refers to that state, so it lasts until the next step.
class StateView {
 public:
  /// Before a VLOOP, the counters, generators and parameters are those that the command will start with.
  explicit StateView(const State& state) : StateView(state, state) {}
  /// The registers and memory of `state`, with the position and counters of an `earlier` one. That shows
  /// what an instruction has just done, before the loops step.
  StateView(const State& state, const State& earlier) : state_(&state), place_(&earlier) {
    if (!earlier.running() && earlier.command() != nullptr) starting_ = earlier.sequencer().upcoming_run();
  }

  const State& state() const { return *state_; }
  const isa::Program& program() const { return state_->program(); }
  const emu::Machine& machine() const { return state_->machine(); }
  /// The state that says where the run stands in the program.
  const State& position() const { return *place_; }
  /// Whether the instruction at that position has been executed.
  bool is_after() const { return place_ != state_; }
  /// The run of the present command, or else of the last. Its `command` is null before the first.
  const emu::CommandRun& run() const { return starting_ ? *starting_ : place_->run(); }

  /// VCOP's own cycles so far; and once the program has ended, those of the whole run.
  std::int64_t cycles() const { return state_->sequencer().cycles_so_far(); }

 private:
  const State* state_;
  const State* place_;
  std::optional<emu::CommandRun> starting_;
};

}  // namespace vcop::debugger
