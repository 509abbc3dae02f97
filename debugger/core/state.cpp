#include "debugger/core/state.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "debugger/core/error.hpp"
#include "emu/context.hpp"

namespace vcop::debugger {

class State::Recorder : public emu::Observer {
 public:
  Recorder(State& state, const Poll& poll) : state_(state), core_(state.shown()), poll_(poll) {}

  void command_started(const emu::Context& context) override {
    forget();
    core_.accesses.resize(context.run.command->body.size());
    state_.work_ += work_of_start * leap_speed;
    state_.written_.add(context.program, context.machine, *context.run.command);
    const std::optional<isa::KernelOrigin>& origin = context.run.command->origin;
    if (origin && origin->position == 0 && context.run.repeat == 0) core_.kernel_vectors.clear();
  }
  void executing(const emu::Context& context, const isa::Statement& statement) override {
    core_.kernel_vectors.note(statement, context.run.command->origin.has_value(), context.machine,
                              state_.time_);
  }
  void accessing(const emu::Context& context, const isa::Statement& statement,
                 const emu::Access& access) override {
    const auto place = static_cast<std::size_t>(&statement - context.run.command->body.data());
    core_.accesses[place] = access;
    core_.last_accessor = place;
  }
  void iteration_ended(const emu::Context& /*context*/) override {
    ++core_.coarse_steps;
    state_.add_work(1);
    if (++iterations_ % iterations_between_polls == 0 && poll_) poll_(state_);
  }
  void moving(const emu::Machine& /*machine*/, const emu::Move& move) override {
    if (!std::exchange(moved_, true)) forget();
    core_.moves.push_back(move);
    const int space = emu::Rows::target_of(state_.program(), move).space;
    state_.written_.add(
        {space, move.physical_target.value_or(0), state_.program()[move.descriptor.target.buffer].bytes()});
    state_.work_ +=
        (work_of_start + move.descriptor.rows() * (1 + move.descriptor.length / bytes_for_one_work)) *
        leap_speed;
  }

 private:
  static constexpr std::int64_t work_of_start = 32;
  static constexpr std::int64_t iterations_between_polls = 64 * 1024;
  static constexpr std::int64_t bytes_for_one_work = 64;

  void forget() {
    core_.accesses.clear();
    core_.last_accessor.reset();
    core_.moves.clear();
  }

  State& state_;
  CoreRecord& core_;
  const Poll& poll_;
  std::int64_t iterations_ = 0;
  bool moved_ = false;
};

State::State(emu::Sequencer start)
    : sequencer_(std::move(start)), written_(sequencer_.program()), cores_(sequencer_.eves().size()) {}

const KernelVectors::Vector& State::kernel_vector(std::string_view name) const {
  const KernelVectors::Vector* found = kernel_vectors().find(name);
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
  std::size_t own = sizeof(State);
  for (const CoreRecord& each : cores_) {
    own += sizeof each + each.accesses.size() * sizeof(each.accesses[0]) +
           each.moves.size() * sizeof(each.moves[0]);
  }
  return static_cast<std::int64_t>(own) + sequencer_.bytes_apart_from(earlier.sequencer_);
}

void State::step(emu::Observer* observer, const Poll& poll) {
  const bool was_running = running();
  if (!was_running) {
    if (waits()) return pass_turn();
    if (sequencer_.command() == nullptr) ++shown().coarse_steps;
  }
  Recorder recorder(*this, poll);
  const std::array<emu::Observer*, 2> observers{&recorder, observer};
  sequencer_.step(std::span(observers).first(observer != nullptr ? 2 : 1));
  ++time_;
  add_work(1);
  if (!running()) leaps_ = false;
  if (running() && !was_running) begin_run();
}

void State::begin_run() {
  // Even with leaps, a run costs a copy of the state and the steps of a few iterations.
  constexpr std::uint64_t work_of_leaps = 256;
  run_began_ = time_;
  leaps_ = sequencer_.eve().can_leap();
  const std::uint64_t steps =
      std::min(run().parameters.iterations(), work_of_leaps) * run().command->body.size();
  if (leaps_) work_ += static_cast<std::int64_t>(std::min(steps, work_of_leaps)) * leap_speed;
}

bool State::starts_iteration() const {
  return running() && std::ranges::none_of(std::span(run().command->body).first(run().next),
                                           [&](const auto& s) { return run().happens(s.instruction); });
}

/// The Recorder keeps each instruction's latest access, and the step at which each of a kernel's vectors lost
/// its register. So the few iterations that decide those are stepped, and the JIT runs the stretches between.
std::optional<std::int64_t> State::leap(const Timetable& timetable, std::int64_t iteration,
                                        const Poll& poll) {
  const auto present = [&] { return static_cast<std::int64_t>(run().iterations); };
  const std::size_t known = diagnostics().size();
  const bool follows_vectors = run().command->origin || !kernel_vectors().empty();
  for (const std::int64_t stepped : follows_vectors ? timetable.last_and_next_times(present(), iteration)
                                                    : timetable.last_times(present(), iteration)) {
    if (const std::int64_t first = present(); first < stepped) {
      sequencer_.eve().leap(stepped - first);
      if (!running()) return present() - 1;
      if (present() < stepped) return present();
      const std::int64_t steps = timetable.steps_before(stepped) - timetable.steps_before(first);
      time_ += steps;
      shown().coarse_steps += stepped - first;
      add_work(steps + stepped - first);
    }
    while (present() == stepped && diagnostics().size() == known) step(nullptr, poll);
    if (!running() || diagnostics().size() != known) return stepped;
  }
  return std::nullopt;
}

void State::pass_turn() {
  shown().steps = steps_of(core());
  sequencer_.step();
  ++time_;
  add_work(1);
  const bool have_met = core() == 0;
  for (CoreRecord& each : cores_) {
    each.steps += have_met ? 1 : 0;
    each.coarse_steps += have_met ? 1 : 0;
  }
  others_steps_ = time_ - shown().steps;
}

}  // namespace vcop::debugger
