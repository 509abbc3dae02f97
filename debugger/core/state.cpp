#include "debugger/core/state.hpp"

#include "emu/context.hpp"

namespace vcop::debugger {

class State::Recorder : public emu::Observer {
 public:
  explicit Recorder(State& state) : state_(state) {}

  void command_started(const emu::Context& context) override {
    forget();
    state_.accesses_.resize(context.run.command->body.size());
    state_.work_ += work_of_start;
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
  }
  void moving(const emu::Machine& /*machine*/, const emu::Move& move) override {
    if (!std::exchange(moved_, true)) forget();
    state_.moves_.push_back(move);
    state_.work_ +=
        work_of_start + move.descriptor.rows() * (1 + move.descriptor.length / bytes_for_one_work);
  }

 private:
  static constexpr std::int64_t work_of_start = 32;
  static constexpr std::int64_t bytes_for_one_work = 64;

  void forget() {
    state_.accesses_.clear();
    state_.last_accessor_.reset();
    state_.moves_.clear();
  }

  State& state_;
  bool moved_ = false;
};

void State::step(emu::Observer* observer) {
  if (!running() && sequencer_.command() == nullptr) ++coarse_steps_;
  Recorder recorder(*this);
  const std::array<emu::Observer*, 2> observers{&recorder, observer};
  sequencer_.step(std::span(observers).first(observer != nullptr ? 2 : 1));
  ++time_;
  ++work_;
}

}  // namespace vcop::debugger
