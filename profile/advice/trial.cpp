#include "profile/advice/trial.hpp"

#include <algorithm>
#include <memory>

#include "profile/advice/equivalence.hpp"
#include "profile/advice/rebuild.hpp"

namespace vcop::profile {
namespace {

/// The bytes of an array with longer rows. The padding is junk, so that no result can rest on it unseen.
std::vector<std::uint8_t> with_padding(const std::vector<std::uint8_t>& bytes, std::size_t pitch,
                                       std::size_t new_pitch) {
  std::vector<std::uint8_t> padded(bytes.size() / pitch * new_pitch);
  emu::apply_fill({.seed = 1}, 0, padded);
  for (std::size_t row = 0; row * pitch < bytes.size(); ++row) {
    std::copy_n(&bytes[row * pitch], pitch, &padded[row * new_pitch]);
  }
  return padded;
}

/// Returns false if an input no longer has its shape. Only a frame's rows may be padded.
bool supply_inputs(const emu::Sequencer& start, const Change& change, emu::Sequencer& changed) {
  for (const isa::BufferId id : start.supplied()) {
    const isa::Buffer& buffer = start.program()[id];
    const auto padding = std::ranges::find(change.paddings, buffer.name, &Padding::buffer);
    base::Shape shape = buffer.shape;
    if (padding != change.paddings.end() && !buffer.is_local()) shape.back() = padding->new_columns;
    const std::optional<isa::BufferId> same = changed.program().find_buffer(buffer.name);
    if (!same || changed.program()[*same].shape != shape || changed.program()[*same].type != buffer.type) {
      return false;
    }
    std::vector<std::uint8_t> contents = start.machine().contents(start.program(), id);
    if (shape != buffer.shape)
      contents = with_padding(contents, buffer.pitch(), changed.program()[*same].pitch());
    changed.supply(*same, std::move(contents));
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

}  // namespace

std::unique_ptr<emu::Sequencer> Trial::run(const std::shared_ptr<const isa::Program>& program,
                                           const Change& change, bool check) const {
  emu::Settings settings = original.system().settings;
  settings.timeline = false;
  settings.check = check;
  // A change can upset an early exit, so a trial may not run on for much longer than the original did.
  std::uint64_t used = 0;
  for (const emu::Eve& eve : original.eves()) used += settings.max_iterations - eve.system().allowance;
  settings.max_iterations = std::min(settings.max_iterations, 4 * used + 1024);
  auto changed = std::make_unique<emu::Sequencer>(program, settings);
  if (!supply_inputs(start, change, *changed)) return nullptr;
  changed->run();
  return changed;
}

std::optional<emu::Totals> Trial::totals_with(const Change& change,
                                              const std::set<ExtraCheck>& checks) const {
  const std::shared_ptr<const isa::Program> program = rebuild(start, request, change);
  if (!program) return std::nullopt;
  if (checks.contains(ExtraCheck::SameDataflow) && !has_same_dataflow(original.program(), *program)) {
    return std::nullopt;
  }

  const bool was_checked = original.system().settings.check;
  const auto changed = run(program, change, was_checked);
  if (!changed || !raises_nothing_new(original, *changed) || !has_same_results(original, *changed, change)) {
    return std::nullopt;
  }
  if (checks.contains(ExtraCheck::NoStaleRead) && !was_checked &&
      !raises_nothing_new(original, *run(program, change, true), name(base::Warning::StaleRead))) {
    return std::nullopt;
  }
  return changed->totals();
}

}  // namespace vcop::profile
