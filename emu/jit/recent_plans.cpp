#include "emu/jit/recent_plans.hpp"

#include <algorithm>

namespace vcop::emu::jit {

std::optional<RecentPlans::Circumstances> RecentPlans::circumstances_of(const Context& context,
                                                                        const CommandSummary& summary) {
  const auto has_state = [](const MemoryOp& memory_op) {
    return memory_op.kind == MemoryOp::Kind::Bins || memory_op.kind == MemoryOp::Kind::Stream;
  };
  if (context.checks || !context.log.diagnostics().empty() ||
      std::ranges::any_of(summary.memory_ops, has_state))
    return std::nullopt;
  const CommandRun& run = context.run;
  const Memory& memory = context.machine.memory;
  Circumstances now{run.parameters,      run.increments, run.counters, run.agens,
                    run.may_pass_bounds, memory.view(),  {},           context.log.silenced()};
  std::ranges::transform(isa::regions, now.owners.begin(),
                         [&](const isa::RegionInfo& each) { return memory.owner(each.region); });
  return now;
}

Plan& RecentPlans::plan(const Context& context, const CommandSummary& summary, std::span<const Tap> taps) {
  const std::optional<Circumstances> now = taps.empty() ? circumstances_of(context, summary) : std::nullopt;
  for (Recent& recent : recent_) {
    if (now && recent.circumstances == now) return *recent.plan;
  }
  Recent& recent = recent_[oldest_];
  oldest_ = 1 - oldest_;
  recent.circumstances = now;
  return recent.plan.emplace(context, summary, taps);
}

}  // namespace vcop::emu::jit
