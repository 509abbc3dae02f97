// Trip k of a loop, counted through the whole run, starts at iteration k * turn. The loop itself has stepped
// there, unless k is a multiple of its trips, in which case one outside it has.

#include "debugger/core/timetable.hpp"

#include <algorithm>

namespace vcop::debugger {
namespace {

constexpr unsigned every_loop = (1U << isa::loop_count) - 1;

unsigned loops_outside(isa::Condition when) { return (1U << isa::first_loop_tested(when)) - 1; }

void sort_and_merge(std::vector<std::int64_t>& iterations) {
  std::ranges::sort(iterations);
  iterations.erase(std::unique(iterations.begin(), iterations.end()), iterations.end());
}

}  // namespace

Timetable::Timetable(const emu::CommandRun& run) {
  for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
    trips_[loop] = run.parameters.trips(loop);
    turn_[loop] = loop + 1 < isa::loop_count ? turn_[loop + 1] * trips_[loop + 1] : 1;
    if (trips_[loop] > 1) stepping_ |= 1U << loop;
  }
  for (const isa::Statement& statement : run.command->body) {
    std::visit(isa::Overloaded{
                   [](const isa::Agen& /*agen*/) {},
                   [&](const isa::Init& init) { add(loops_outside(init.when), 0); },
                   [&](const isa::Store& store) { add(loops_outside(store.when), 1); },
                   [&](const isa::Load& load) {
                     unsigned moving = 0;
                     for (int loop = 0; loop < isa::loop_count; ++loop) {
                       if (run.increments[load.agen.number][loop] != 0) moving |= 1U << loop;
                     }
                     add(moving, 0);
                   },
                   [&](const auto& /*other*/) { add(every_loop, 0); },
               },
               statement.instruction);
  }
}

void Timetable::add(unsigned loops, int lead) {
  loops &= stepping_;
  const auto known = std::ranges::find_if(
      groups_, [&](const Group& group) { return group.loops == loops && group.lead == lead; });
  ++(known != groups_.end() ? *known : groups_.emplace_back(Group{loops, lead})).instructions;
}

std::int64_t Timetable::steps_before(std::int64_t iteration) const {
  if (iteration == 0) return 0;
  std::int64_t steps = 0;
  for (const Group& group : groups_) {
    std::int64_t times = 1 - group.lead;
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      if ((group.loops >> loop & 1) == 0) continue;
      const std::int64_t trip = (iteration - 1 + group.lead) / turn_[loop];
      times += trip - trip / trips_[loop];
    }
    steps += times * group.instructions;
  }
  return steps;
}

std::int64_t Timetable::furthest(std::int64_t first, std::int64_t last, std::int64_t steps) const {
  const std::int64_t most = steps_before(first) + steps;
  if (steps_before(last) <= most) return last;
  while (last - first > 1) {
    const std::int64_t middle = (first + last) / 2;
    (steps_before(middle) <= most ? first : last) = middle;
  }
  return first;
}

std::optional<std::int64_t> Timetable::last_before(const Group& group, std::int64_t end) const {
  std::int64_t latest = -group.lead;
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    if ((group.loops >> loop & 1) == 0) continue;
    std::int64_t trip = (end - 1 + group.lead) / turn_[loop];
    if (trip % trips_[loop] == 0) --trip;
    latest = std::max(latest, trip * turn_[loop] - group.lead);
  }
  return latest >= 0 ? std::optional(latest) : std::nullopt;
}

std::optional<std::int64_t> Timetable::first_from(const Group& group, std::int64_t first) const {
  if (first + group.lead == 0) return 0;
  std::optional<std::int64_t> earliest;
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    if ((group.loops >> loop & 1) == 0) continue;
    std::int64_t trip = (first - 1 + group.lead) / turn_[loop] + 1;
    if (trip % trips_[loop] == 0) ++trip;
    const std::int64_t iteration = trip * turn_[loop] - group.lead;
    earliest = std::min(earliest.value_or(iteration), iteration);
  }
  return earliest;
}

std::vector<std::int64_t> Timetable::last_times(std::int64_t first, std::int64_t end) const {
  std::vector<std::int64_t> found;
  for (const Group& group : groups_) {
    if (const auto latest = last_before(group, end); latest && *latest >= first) found.push_back(*latest);
  }
  sort_and_merge(found);
  return found;
}

std::vector<std::int64_t> Timetable::last_and_next_times(std::int64_t first, std::int64_t end) const {
  const std::vector<std::int64_t> lasts = last_times(first, end);
  std::vector<std::int64_t> found = lasts;
  const auto add_firsts_from = [&](std::int64_t from) {
    for (const Group& group : groups_) {
      if (const auto next = first_from(group, from); next && *next < end) found.push_back(*next);
    }
  };
  add_firsts_from(first);
  for (const std::int64_t last : lasts) add_firsts_from(last + 1);
  sort_and_merge(found);
  return found;
}

}  // namespace vcop::debugger
