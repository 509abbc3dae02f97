#include "emu/timing/pipeline.hpp"

#include "isa/issue.hpp"

namespace vcop::emu {

OperationCycles operation_cycles(const isa::Command& command, const isa::Parameters& parameters) {
  if (command.kind == isa::CommandKind::Hist) return {.ops = 2, .units = {1, 0}};
  const isa::IssuePlan plan = isa::plan_issue(command, isa::replaced_every_iteration(command, parameters));
  const auto slots = static_cast<int>(plan.slots.size());
  const auto pairs = static_cast<int>(std::ranges::count(plan.slots, true, &isa::IssueSlot::pair));
  return {.ops = slots, .delay = plan.stalls(), .units = {slots, pairs}};
}

void Pipeline::drain() {
  last_ = {.forced = true};
  for (int port = 0; port < isa::port_count; ++port) {
    last_.writes[port] = stores_.buffered[port] + stores_.operating[port];
    if (last_.writes[port] <= last_.cycles) continue;
    last_.cycles = last_.stall = last_.writes[port];
    last_.reason = port_cause(port, false, true);
  }
  stores_ = {};
  count(last_);
}

void Pipeline::repeat_since(const Pipeline& earlier, std::int64_t times) {
  Beats period = counted_;
  period.add(earlier.counted_, -1);
  counted_.add(period, times);
  beats_ += (beats_ - earlier.beats_) * times;
}

Beats Pipeline::totals() const {
  Beats totals = counted_;
  totals[Cause::Ops] += operations_.ops * beats_;
  totals[Cause::Delay] += operations_.delay * beats_;
  totals[Cause::Issue] += operations_.ops == 0 ? beats_ : 0;
  totals.units = {operations_.units[0] * beats_, operations_.units[1] * beats_};
  return totals;
}

}  // namespace vcop::emu
