#include "emu/timing/pipeline.hpp"

#include <numeric>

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
  buffered_ += operating_;
  const int cycles = std::ranges::max(buffered_.unpacked());
  last_ = {.cycles = cycles, .stall = cycles, .forced = true, .writes = buffered_};
  counted_[last_.reason()] += cycles;
  operating_ = buffered_ = {};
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
  totals.writes = written();
  totals.cycles = std::reduce(totals.causes.begin(), totals.causes.end());
  return totals;
}

PerPort<std::int64_t> Pipeline::written() const {
  PerPort<std::int64_t> written = issued();
  for (int port = 0; port < isa::port_count; ++port) {
    written[port] -= made_[port] + operating_[port] + buffered_[port];
  }
  return written;
}

Beat Pipeline::last_beat() const {
  return {last_.cycles,           last_.stall, last_.reason(), last_.forced, last_.reads.unpacked(),
          last_.writes.unpacked()};
}

}  // namespace vcop::emu
