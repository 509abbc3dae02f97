#include "emu/jit/compiled_command.hpp"

#include <algorithm>

namespace vcop::emu::jit {

Kernel::Kernel(const Job& job, const Lowered& lowered, const Memory& memory)
    : shape_(job.shape),
      reaches_(lowered.premises.reaches.begin(), lowered.premises.reaches.begin() + std::ssize(job.sites)),
      linkage_(lowered.linkage),
      code_(lowered.routine, reinterpret_cast<std::intptr_t>(memory.marks().data()) -
                                 reinterpret_cast<std::intptr_t>(memory.bytes().data())) {
  for (int index = 0; index < Fact::count; ++index) {
    if (lowered.premises.facts[index]) assumptions_.push_back({{index}, job.facts[index]});
  }
}

bool Kernel::suits(const Context& context, const Outline& outline, const Plan& plan) const {
  if (plan.shape != shape_) return false;
  for (std::size_t n = 0; n < reaches_.size(); ++n) {
    const auto& [trusted, tested] = reaches_[n];
    if ((trusted && !plan.rooms[n].contains(*trusted)) || (tested && plan.rooms[n].contains(*tested))) {
      return false;
    }
  }
  return std::ranges::all_of(assumptions_, [&](const Assumption& assumption) {
    return assumption.range.contains(observe(context, outline, plan, assumption.fact));
  });
}

void Kernel::generalise(const Shape& shape, Facts& facts) const {
  if (shape != shape_) return;
  for (const auto& [fact, range] : assumptions_) {
    Range& wanted = facts[fact.index];
    if (!wanted.contains(range)) wanted = range.contains(wanted) ? range : loosened(hull(range, wanted));
  }
}

}  // namespace vcop::emu::jit
