#include "emu/core.hpp"

#include <fmt/format.h>

#include "emu/reference/engine.hpp"

namespace vcop::emu {
namespace {

/// The iterations that the reference engine runs before it lets the caller look up.
constexpr std::uint64_t slice_iterations = 1 << 18;

/// Saturates, as Parameters::iterations() does.
std::uint64_t iterations_ahead(const Machine& machine, const isa::Command& command, int repeat) {
  std::uint64_t sum = 0;
  for (int run = repeat; run < (repeat == 0 ? command.runs : repeat + 1); ++run) {
    if (__builtin_add_overflow(sum, machine.parameters(command, run).iterations(), &sum)) {
      return ~std::uint64_t{0};
    }
  }
  return sum;
}

/// A command that cannot exit early is refused before it starts, repeats and all.
bool check_allowance(System& system, const isa::Command& command, std::uint64_t needed) {
  const bool overflows = needed == ~std::uint64_t{0};
  if (!overflows && needed <= system.allowance) return true;
  if (command.can_exit_early()) {
    return system.allowance != 0 || system.refuse(command.span, "this command needs an iteration");
  }
  return system.refuse(command.span, overflows ? "this command needs 2^64 iterations or more"
                                               : fmt::format("this command needs {} iterations", needed));
}

}  // namespace

Core::Core(const isa::Program& program, const Settings& settings) {
  if (settings.engine != Engine::Reference && jit::unavailable_reason().empty()) {
    jit_ = std::make_shared<jit::Engine>();
  }
  for (const isa::Command* command : program.commands()) stats_.push_back({.command = command});
}

std::string_view Core::obstacle_to_jit(System& system) {
  if (!system.settings.check) return {};
  return jit_->obstacle_to_checks({*system.program, system.machine, run_, system.log}, checker_.blocks());
}

void Core::choose_engine(System& system, Observers observers) {
  const Settings& settings = system.settings;
  CommandStats& stats = stats_[number_];
  const std::string_view obstacle = !jit_               ? jit::unavailable_reason()
                                    : observers.empty() ? obstacle_to_jit(system)
                                                        : "each instruction is observed";
  compiled_ = jit_ && obstacle.empty();
  stats.engine = compiled_ ? Engine::Jit : Engine::Reference;
  if (!compiled_ && settings.engine != Engine::Reference) stats.fallback = obstacle;
  timer_.reset();
  jit_timer_.reset();
  if (settings.timing && compiled_) jit_timer_ = jit_->timer(*system.program, run_);
  if (settings.timing && !compiled_) timer_.emplace(run_);
}

Context Core::context(System& system, Observers observers) {
  const bool checks = system.settings.check;
  const bool has_taps = jit_timer_ && !jit_timer_->taps().empty();
  if (checks || has_taps) {
    observers_.assign(observers.begin(), observers.end());
    if (checks) observers_.push_back(&checker_);
    if (has_taps) observers_.push_back(&*jit_timer_);
    observers = observers_;
  }
  return {*system.program, system.machine, run_, system.log, timer_ ? &*timer_ : nullptr, observers, checks};
}

void Core::start(System& system, std::size_t number, int repeat, Tile tile, Observers observers) {
  const isa::Command& command = *stats_[number].command;
  const Memory& memory = system.machine.memory;
  if (!memory.locate(command.block)) {
    const Refusal refusal = memory.refusal(command.block, isa::Owner::Vcop);
    system.fault(refusal.name, command.span, "this command cannot read its parameters: " + refusal.message,
                 {{refusal.hint}});
    return;
  }
  if (!check_allowance(system, command, iterations_ahead(system.machine, command, repeat))) return;
  run_ = CommandRun(command, system.machine.parameters(command, repeat));
  run_.tile = tile;
  begin_run(system, number, repeat, observers);
}

std::size_t Core::add(const isa::Command& command) {
  stats_.push_back({.command = &command});
  return stats_.size() - 1;
}

void Core::start(System& system, std::size_t number, int repeat, const isa::Parameters& parameters,
                 Observers observers) {
  const isa::Command& command = *stats_[number].command;
  if (!check_allowance(system, command, parameters.iterations())) return;
  run_ = CommandRun(command, parameters);
  run_.may_pass_bounds = true;
  begin_run(system, number, repeat, observers);
}

void Core::rebind(const isa::Program& program, std::size_t number) {
  if (jit_) jit_->rebind(program, *stats_[number].command);
}

void Core::begin_run(System& system, std::size_t number, int repeat, Observers observers) {
  number_ = number;
  run_.repeat = repeat;
  run_.allowance = system.allowance;
  choose_engine(system, observers);
  overhead_ = overhead_of(*run_.command, repeat, last_beats_);
  const Context now = context(system, observers);
  for (Observer* observer : now.observers) observer->command_started(now);
}

void Core::settle(System& system, Observers observers) {
  const Context now = context(system, observers);
  reference::settle(now);
  retire_if_done(now, system);
}

void Core::step(System& system, Observers observers) {
  const Context now = context(system, observers);
  reference::step(now);
  retire_if_done(now, system);
}

void Core::advance(System& system, Observers observers) {
  const Context now = context(system, observers);
  if (compiled_ && observers.empty()) {
    // It stops between iterations. Settling there could pass any number of idle ones, at the reference's
    // pace.
    std::string fallback = jit_->advance(now, jit_timer_ ? &*jit_timer_ : nullptr);
    if (!fallback.empty()) stats_[number_].fallback = std::move(fallback);
  } else {
    reference::run(now, slice_iterations);
    reference::settle(now);
  }
  retire_if_done(now, system);
}

void Core::leap(System& system, std::uint64_t iterations) {
  jit_->leap(context(system, {}), iterations);
  if (system.settings.check) checker_.resume(timer_->pipeline());
}

void Core::retire_if_done(const Context& context, System& system) {
  if (!run_.done) return;
  CommandStats& stats = stats_[number_];
  ++stats.runs;
  stats.iterations += run_.iterations;
  system.allowance -= run_.iterations;
  if (timer_ || jit_timer_) {
    const Beats beats = timer_ ? timer_->finish() : jit_->beats(context, *jit_timer_);
    stats.overhead += overhead_;
    stats.beats += beats;
    last_beats_ = beats.cycles;
    system.schedule.add({.span = run_.command->span,
                         .cycles = overhead_.cycles() + beats.cycles,
                         .tile = run_.tile.index(),
                         .command = static_cast<std::int64_t>(number_)});
  }
  for (Observer* observer : context.observers) observer->command_ended(context);
}

}  // namespace vcop::emu
