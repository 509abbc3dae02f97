#include "emu/jit/engine.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "emu/jit/cache.hpp"
#include "emu/jit/call.hpp"
#include "emu/jit/motion.hpp"
#include "emu/reference/engine.hpp"

namespace vcop::emu::jit {
namespace {

constexpr std::uint64_t slice_iterations = 1 << 22;
/// The iterations whose record the cycle model takes at once.
constexpr std::uint64_t tapped_iterations = 1024;
/// How many compiled iterations take as long as one that is handed over.
constexpr std::uint64_t handover_weight = 128;

}  // namespace

struct Engine::State {
  std::mutex mutex;
  Cache cache;
  Workspace workspace;
  Forecaster forecaster;

  CallResult run_compiled(const Context& context, Stopwatch* stopwatch, std::uint64_t budget) {
    const std::span<const Tap> taps = stopwatch != nullptr ? stopwatch->taps() : std::span<const Tap>();
    if (!taps.empty()) {
      budget = std::min(budget, tapped_iterations);
      workspace.tapped_masks.resize(tapped_iterations * taps.size());
      workspace.tapped_lanes.resize(tapped_iterations * taps.size() * isa::lane_count);
    }
    const Cache::Entry& entry = cache.entry(context);
    const Plan plan(context, entry.outline, taps);
    const CallResult result =
        call(cache.kernel(entry, context, plan), context, entry.outline, plan, budget, workspace);
    if (!taps.empty())
      stopwatch->feed(result.iterations, workspace.tapped_masks.data(), workspace.tapped_lanes.data());
    return result;
  }
};

Engine::Engine() : state_(std::make_unique<State>()) {}
Engine::~Engine() = default;

std::string Engine::advance(const Context& context, Stopwatch* stopwatch) try {
  const std::scoped_lock lock(state_->mutex);
  const CommandRun& run = context.run;
  std::string fallback;
  for (std::uint64_t spent = 0; spent < slice_iterations && !run.done && !context.log.faulted();) {
    if (!is_between_iterations(run)) {
      reference::run(context, 1);
      spent += handover_weight;
      continue;
    }
    const std::uint64_t budget = std::min(slice_iterations - spent, run.allowance - run.iterations);
    const CallResult result = state_->run_compiled(context, stopwatch, budget);
    spent += result.iterations;
    if (result.abandoned) {
      const std::size_t reported = context.log.diagnostics().size();
      reference::run(context, 1);
      spent += handover_weight;
      if (context.log.diagnostics().size() == reported) {
        fallback =
            "an access that no buffer confines went from one memory to another, and the reference engine ran "
            "those iterations";
      }
    } else if (!run.done && run.iterations >= run.allowance) {
      context.fault_iteration_limit();
    }
  }
  return fallback;
} catch (const std::runtime_error& refusal) {
  reference::run(context, slice_iterations / handover_weight);
  return std::string("the JIT ") + refusal.what();
}

Beats Engine::beats(const Context& context, Stopwatch& stopwatch) {
  if (!stopwatch.taps().empty()) return stopwatch.finish();
  const std::scoped_lock lock(state_->mutex);
  return state_->forecaster.beats(context.program, context.run, context.run.iterations);
}

std::uint64_t Engine::compilations() const { return state_->cache.compilations(); }
std::size_t Engine::code_bytes() const { return state_->cache.code_bytes(); }

}  // namespace vcop::emu::jit
