#include "link/generators.hpp"

namespace vcop::link {
namespace {

void check_patch(const ParameterUse& use, const UnlinkedCommand& unlinked, const FormulaTable& table) {
  const std::optional<base::Span>& patch = unlinked.patches[use.loop];
  if (!patch || !table.may_hold(*use.stride)) return;
  for (int outer = use.loop - 1; outer >= 0; --outer) {
    if (!unlinked.patches[outer] && !table.may_hold(greater(unlinked.trips(outer), 1))) continue;
    throw base::Error{
        "bad-patch",
        *patch,
        fmt::format("the count of {0} cannot be patched, because the increment for {1} is worked out from it",
                    loop_names[use.loop], loop_names[outer]),
        {{fmt::format("{} has a stride here; give the generator four increments instead",
                      loop_names[use.loop]),
          use.span}}};
  }
}

void check_idle(const IdleGenerator& idle, const isa::Command& command, const UnlinkedCommand& unlinked,
                const FormulaTable& table) {
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    const ParameterUse* use = unlinked.increment(command, idle.agen, loop);
    if (use == nullptr || !table.may_hold(unlinked.value_of(*use))) continue;
    throw base::Error{
        "operand",
        idle.span,
        fmt::format("COLLAT keeps its own pointer and would ignore A{}, which moves; write a bare base",
                    idle.agen.number),
        {{"it moves here", use->span}}};
  }
}

}  // namespace

void work_out_increments(UnlinkedCommand& unlinked) {
  isa::Formula travelled;  // by the loops inside, at their ends
  for (ParameterUse& use : unlinked.uses) {
    if (!use.stride) continue;
    if (use.loop == isa::loop_count - 1) travelled = 0;
    const isa::Formula trips = unlinked.trips(use.loop);
    const isa::Formula increment = *use.stride - travelled;
    if (!use.stride->is(0)) travelled = travelled + (trips - 1) * *use.stride;
    if (increment.is(0)) continue;
    use.value = isa::Formula::choose(unlinked.patches[use.loop] ? 1 : greater(trips, 1), increment, 0)
                    .within(isa::range_of(base::ElementType::S16),
                            fmt::format("the increment for {} (its stride, less what the inner loops travel)",
                                        loop_names[use.loop]),
                            use.span);
  }
}

void check_generators(const isa::Command& command, const UnlinkedCommand& unlinked, const FormulaTable& table,
                      base::Reporter& reporter) {
  for (const ParameterUse& use : unlinked.uses) {
    if (use.stride) reporter.attempt([&] { check_patch(use, unlinked, table); });
  }
  for (const IdleGenerator& idle : unlinked.idle_generators) {
    reporter.attempt([&] { check_idle(idle, command, unlinked, table); });
  }
}

}  // namespace vcop::link
