#include "emu/jit/engine.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <stdexcept>

#include "emu/jit/cache.hpp"
#include "emu/jit/call.hpp"
#include "emu/jit/check/footprint.hpp"
#include "emu/jit/check/stale_reads.hpp"
#include "emu/jit/loop_strides.hpp"
#include "emu/reference/engine.hpp"
#include "emu/timing/access_timer.hpp"

namespace vcop::emu::jit {
namespace {

constexpr std::uint64_t slice_iterations = 1 << 22;
/// The iterations whose record the cycle model takes at once.
constexpr std::uint64_t tapped_iterations = 1024;
/// How many compiled iterations take as long as a plan, or as an iteration that is handed over.
constexpr std::uint64_t handover_weight = 128;

constexpr std::string_view straddling =
    "an access that no buffer confines straddled two memories, and the reference engine ran those iterations";

}  // namespace

struct Engine::State {
  std::mutex mutex;
  Cache cache;
  Workspace workspace;
  AnalyticTimer analytic_timer;
  StaleReads stale_reads;
  NarrowCalls narrow_calls;

  std::uint64_t run_compiled(const Context& context, JitTimer* timer, std::uint64_t budget,
                             bool stops_anywhere = false) {
    const std::span<const Tap> taps = timer != nullptr ? timer->taps() : std::span<const Tap>();
    if (!taps.empty()) {
      budget = std::min(budget, tapped_iterations);
      workspace.tapped_masks.resize(tapped_iterations * taps.size());
      workspace.tapped_lanes.resize(tapped_iterations * taps.size() * isa::lane_count);
    }
    Call& call = cache.call_for(context, taps, stops_anywhere, workspace);
    const std::uint64_t iterations = call.make(context, budget, workspace);
    if (call.has_packed()) {
      const Packing& packing = *call.compiled().packing();
      ++(packing.passes == 4 ? narrow_calls.in_bytes : narrow_calls.in_halfwords);
      if (packing.is_across_rows()) ++narrow_calls.across_rows;
    }
    if (timer != nullptr) {
      timer->feed(iterations, workspace.tapped_masks.data(), workspace.tapped_lanes.data());
    }
    return iterations;
  }
};

Engine::Engine() : state_(std::make_unique<State>()) {}
Engine::~Engine() = default;

std::string_view Engine::obstacle_to_checks(const Context& context, BlockGuard& blocks) {
  const std::scoped_lock lock(state_->mutex);
  const std::vector<MemoryOp>& memory_ops =
      state_->cache.entry(context.program, *context.run.command).summary.memory_ops;
  for (const MemoryOp& memory_op : memory_ops) {
    if (!memory_op.writes || memory_op.buffer) continue;
    const Range bytes = footprint_of(context.run, memory_op);
    if (blocks.may_warn(context, memory_op.store_in(*context.run.command), bytes.lo, bytes.hi)) {
      return "a store may reach a parameter block, so the checks watch each access";
    }
  }
  return state_->stale_reads.are_possible(context, memory_ops)
             ? "a load may read what was stored just before, so the checks watch each access"
             : "";
}

JitTimer Engine::timer(const isa::Program& program, const CommandRun& run) {
  const std::scoped_lock lock(state_->mutex);
  return {program, run,
          state_->cache.entry(program, *run.command).last_timing.starts_like(run) ? std::vector<Tap>()
                                                                                  : taps_of(program, run)};
}

std::string Engine::advance(const Context& context, JitTimer* timer) try {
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
    const std::uint64_t iterations = state_->run_compiled(context, timer, budget);
    spent += iterations + handover_weight;
    // An access that has only moved on to another memory passes its test under the next plan.
    if (iterations == 0) {
      const std::size_t reported = context.log.diagnostics().size();
      reference::run(context, 1);
      if (context.log.diagnostics().size() == reported) fallback = straddling;
    } else if (!run.done && run.iterations >= run.allowance) {
      context.fault_iteration_limit();
    }
  }
  return fallback;
} catch (const std::runtime_error& refusal) {
  reference::run(context, slice_iterations / handover_weight);
  return std::string("the JIT ") + refusal.what();
}

void Engine::leap(const Context& context, std::uint64_t iterations) {
  const std::scoped_lock lock(state_->mutex);
  if (!is_between_iterations(context.run)) return;
  std::optional<JitTimer> timer;
  if (context.timer != nullptr) timer.emplace(context.program, context.run, context.timer->pipeline());
  for (std::uint64_t made = 1; made != 0 && iterations != 0 && !context.run.done; iterations -= made) {
    try {
      made = state_->run_compiled(context, timer ? &*timer : nullptr, iterations, true);
    } catch (const std::runtime_error& /*refusal*/) {
      made = 0;
    }
  }
  if (timer) context.timer->resume(timer->pipeline());
}

Beats Engine::beats(const Context& context, JitTimer& timer) {
  if (!timer.taps().empty()) return timer.finish();
  const std::scoped_lock lock(state_->mutex);
  const CommandRun& run = context.run;
  LastTiming& last = state_->cache.entry(context.program, *run.command).last_timing;
  if (!last.starts_like(run) || last.iterations != run.iterations) {
    last = {run.parameters, run.increments, run.iterations,
            state_->analytic_timer.beats(context.program, run, run.iterations)};
  }
  return last.beats;
}

void Engine::rebind(const isa::Program& program, const isa::Command& command) {
  const std::scoped_lock lock(state_->mutex);
  state_->cache.rebind(program, command);
}

std::uint64_t Engine::compilations() const { return state_->cache.compilations(); }
NarrowCalls Engine::narrow_calls() const { return state_->narrow_calls; }
std::size_t Engine::code_bytes() const { return state_->cache.code_bytes(); }

}  // namespace vcop::emu::jit
