#include "debugger/core/state.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "debugger/core/error.hpp"
#include "emu/context.hpp"

namespace vcop::debugger {

class State::Recorder : public emu::Observer {
 public:
  Recorder(State& state, const Poll& poll) : state_(state), poll_(poll) {}

  void command_started(const emu::Context& context) override {
    forget();
    state_.accesses_.resize(context.run.command->body.size());
    state_.work_ += work_of_start;
    state_.written_.add(context.program, context.machine, *context.run.command);
    const std::optional<isa::KernelOrigin>& origin = context.run.command->origin;
    if (origin && origin->position == 0 && context.run.repeat == 0) state_.kernel_vectors_.clear();
  }
  void executing(const emu::Context& context, const isa::Statement& statement) override {
    state_.kernel_vectors_.note(statement, context.run.command->origin.has_value(), context.machine,
                                state_.time_);
  }
  void accessing(const emu::Context& context, const isa::Statement& statement,
                 const emu::Access& access) override {
    const auto place = static_cast<std::size_t>(&statement - context.run.command->body.data());
    state_.accesses_[place] = access;
    state_.last_accessor_ = place;
  }
  void iteration_ended(const emu::Context& /*context*/) override {
    ++state_.coarse_steps_;
    ++state_.work_;
    if (++iterations_ % iterations_between_polls == 0 && poll_) poll_(state_);
  }
  void moving(const emu::Machine& /*machine*/, const emu::Move& move) override {
    if (!std::exchange(moved_, true)) forget();
    state_.moves_.push_back(move);
    const int space = emu::Rows::target_of(state_.program(), move).space;
    state_.written_.add(
        {space, move.physical_target.value_or(0), state_.program()[move.descriptor.target.buffer].bytes()});
    state_.work_ +=
        work_of_start + move.descriptor.rows() * (1 + move.descriptor.length / bytes_for_one_work);
  }

 private:
  static constexpr std::int64_t work_of_start = 32;
  static constexpr std::int64_t iterations_between_polls = 64 * 1024;
  static constexpr std::int64_t bytes_for_one_work = 64;

  void forget() {
    state_.accesses_.clear();
    state_.last_accessor_.reset();
    state_.moves_.clear();
  }

  State& state_;
  const Poll& poll_;
  std::int64_t iterations_ = 0;
  bool moved_ = false;
};

const KernelVectors::Vector& State::kernel_vector(std::string_view name) const {
  const KernelVectors::Vector* found = kernel_vectors_.find(name);
  if (found == nullptr) fail("the kernel has not set {} yet", name);
  return *found;
}

bool State::was_supplied(isa::BufferId id) const {
  const isa::BufferId storage = program().storage_of(id);
  return std::ranges::any_of(sequencer_.supplied(),
                             [&](isa::BufferId given) { return program().storage_of(given) == storage; });
}

bool State::has_contents(isa::BufferId id) const {
  return !program()[program().storage_of(id)].contents.empty() || was_supplied(id);
}

std::int64_t State::bytes_apart_from(const State& earlier) const {
  const std::size_t own = sizeof(State) - sizeof(emu::Sequencer) + accesses_.size() * sizeof(accesses_[0]) +
                          moves_.size() * sizeof(moves_[0]);
  return static_cast<std::int64_t>(own) + sequencer_.bytes_apart_from(earlier.sequencer_);
}

void State::step(emu::Observer* observer, const Poll& poll) {
  if (!running() && sequencer_.command() == nullptr) ++coarse_steps_;
  Recorder recorder(*this, poll);
  const std::array<emu::Observer*, 2> observers{&recorder, observer};
  sequencer_.step(std::span(observers).first(observer != nullptr ? 2 : 1));
  ++time_;
  ++work_;
}

}  // namespace vcop::debugger
