#include "profile/scaling.hpp"

#include <algorithm>
#include <memory>

#include "profile/advice/equivalence.hpp"
#include "profile/advice/rebuild.hpp"
#include "profile/advice/trial.hpp"

namespace vcop::profile {

std::optional<std::int64_t> cycles_on_one_core(const emu::Sequencer& start, const emu::Sequencer& run,
                                               const driver::Request& request) {
  Trial trial{start, run, recovered_request(run.program(), request)};
  trial.request.cores = 1;
  const std::shared_ptr<const isa::Program> program = rebuild(start, trial.request, {});
  const std::unique_ptr<emu::Sequencer> alone = program ? trial.run(program, {}, false) : nullptr;
  if (!alone || alone->system().log.faulted() || !has_same_outputs(run, *alone)) return std::nullopt;
  return alone->totals().cycles;
}

std::string_view name(ScalingLimit limit) {
  switch (limit) {
    case ScalingLimit::Ddr: return "DDR";
    case ScalingLimit::Waiting: return "waiting";
    case ScalingLimit::Repeats: return "repeated work";
    case ScalingLimit::None: break;
  }
  return "nothing";
}

ScalingLimit scaling_limit(const Profile& profile) {
  const emu::Totals& totals = profile.totals;
  const std::int64_t working = profile.core_cycles() - totals.lost_to_sharing - totals.waited_for_cores;
  const std::int64_t repeats = working - profile.cycles_on_one_core.value_or(working);
  if (20 * (totals.lost_to_sharing + totals.waited_for_cores + repeats) <= profile.core_cycles()) {
    return ScalingLimit::None;
  }
  if (totals.lost_to_sharing >= std::max(totals.waited_for_cores, repeats)) return ScalingLimit::Ddr;
  return totals.waited_for_cores >= repeats ? ScalingLimit::Waiting : ScalingLimit::Repeats;
}

}  // namespace vcop::profile
