#include "emu/jit/compiled_command.hpp"

#include <algorithm>
#include <utility>

namespace vcop::emu::jit {
namespace {

std::ptrdiff_t distance_to_marks(const Memory& memory) {
  return reinterpret_cast<std::intptr_t>(memory.marks().data()) -
         reinterpret_cast<std::intptr_t>(memory.bytes().data());
}

}  // namespace

CompiledCommand::CompiledCommand(const CompileRequest& request, Lowered&& lowered, const Context& context,
                                 const Plan& plan, bool may_pack)
    : key_(request.key),
      reaches_(lowered.premises.reaches.begin(),
               lowered.premises.reaches.begin() + std::ssize(request.memory_ops)),
      linkage_(lowered.linkage),
      packing_(may_pack ? pack(lowered.routine, {context, request.memory_ops, plan}, Code::supports)
                        : std::nullopt),
      code_(std::move(lowered.routine), distance_to_marks(context.machine.memory)) {
  for (int index = 0; index < Fact::count; ++index) {
    if (const std::optional<Range> range = lowered.premises.facts[index])
      assumptions_.push_back({{index}, *range});
  }
}

bool CompiledCommand::suits(const Context& context, const CommandSummary& summary, const Plan& plan) const {
  if (plan.key != key_) return false;
  if (packing_ && !packing_->has_strides_of(context.run)) return false;
  for (std::size_t n = 0; n < reaches_.size(); ++n) {
    const auto& [trusted, tested] = reaches_[n];
    if ((trusted && !plan.safe_offsets[n].contains(*trusted)) ||
        (tested && plan.safe_offsets[n].contains(*tested))) {
      return false;
    }
  }
  return std::ranges::all_of(assumptions_, [&](const Assumption& assumption) {
    return assumption.range.contains(observe(context, summary, plan, assumption.fact));
  });
}

bool CompiledCommand::suits_data(const Context& context, const CommandSummary& summary,
                                 const Plan& plan) const {
  return std::ranges::all_of(assumptions_, [&](const Assumption& assumption) {
    return !assumption.fact.is_data() ||
           assumption.range.contains(observe(context, summary, plan, assumption.fact));
  });
}

void CompiledCommand::generalise(const SpecializationKey& key, Facts& facts) const {
  if (key != key_) return;
  for (const auto& [fact, range] : assumptions_) {
    Range& wanted = facts[fact.index];
    if (!wanted.contains(range)) wanted = range.contains(wanted) ? range : loosened(hull(range, wanted));
  }
}

}  // namespace vcop::emu::jit
