#include "profile/advice/trial.hpp"

#include <algorithm>
#include <memory>

#include "profile/advice/equivalence.hpp"
#include "profile/advice/rebuild.hpp"

namespace vcop::profile {
namespace {

/// Returns false if an input no longer has its shape.
bool supply_inputs(const emu::Sequencer& start, emu::Sequencer& changed) {
  for (const isa::BufferId id : start.supplied()) {
    const isa::Buffer& buffer = start.program()[id];
    const std::optional<isa::BufferId> same = changed.program().find_buffer(buffer.name);
    if (!same || changed.program()[*same].shape != buffer.shape ||
        changed.program()[*same].type != buffer.type) {
      return false;
    }
    changed.supply(*same, start.machine().contents(start.program(), id));
  }
  return true;
}

/// Whether no diagnostic is more frequent after the change. If `only` is a name, the others do not count.
bool raises_nothing_new(const emu::Sequencer& original, const emu::Sequencer& changed,
                        std::string_view only = {}) {
  return std::ranges::all_of(changed.diagnostics(), [&](const base::Diagnostic& found) {
    return (!only.empty() && found.name != only) ||
           std::ranges::count(changed.diagnostics(), found.name, &base::Diagnostic::name) <=
               std::ranges::count(original.diagnostics(), found.name, &base::Diagnostic::name);
  });
}

/// Returns null if an input no longer fits.
std::unique_ptr<emu::Sequencer> run_again(const Trial& trial, std::shared_ptr<const isa::Program> program,
                                          bool check) {
  emu::Settings settings = trial.original.system().settings;
  settings.timeline = false;
  settings.check = check;
  // A change can upset an early exit, so a trial may not run on for much longer than the original did.
  const std::uint64_t used = settings.max_iterations - trial.original.system().allowance;
  settings.max_iterations = std::min(settings.max_iterations, 4 * used + 1024);
  auto run = std::make_unique<emu::Sequencer>(std::move(program), settings);
  if (!supply_inputs(trial.start, *run)) return nullptr;
  run->run();
  return run;
}

}  // namespace

std::optional<emu::Totals> Trial::totals_with(const Change& change,
                                              const std::set<ExtraCheck>& checks) const {
  const std::shared_ptr<const isa::Program> program = rebuild(start, request, change);
  if (!program) return std::nullopt;
  if (checks.contains(ExtraCheck::SameDataflow) && !has_same_dataflow(original.program(), *program)) {
    return std::nullopt;
  }

  const bool was_checked = original.system().settings.check;
  const auto run = run_again(*this, program, was_checked);
  if (!run || !raises_nothing_new(original, *run) || !has_same_results(original, *run, change)) {
    return std::nullopt;
  }
  if (checks.contains(ExtraCheck::NoStaleRead) && !was_checked &&
      !raises_nothing_new(original, *run_again(*this, program, true), name(base::Warning::StaleRead))) {
    return std::nullopt;
  }
  return run->totals();
}

}  // namespace vcop::profile
