#include "kernelc/codegen/loads.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace vcop::kernelc {
namespace {

isa::Formula parameter_value(const ir::Command& command, isa::PReg parameter) {
  if (parameter.number < isa::first_block_parameter) return parameter.number;
  const auto& formulas = command.frame.parameters;
  const auto found = std::ranges::find(formulas, parameter, &isa::ParameterFormula::parameter);
  return found == formulas.end() ? 0 : found->value & 0xFFFF;
}

isa::Formula increment_of(const ir::Command& command, isa::AReg generator, int loop) {
  for (const ir::Statement& statement : command.body) {
    const auto* agen = std::get_if<isa::Agen>(&statement.action);
    if (agen != nullptr && agen->target == generator) return parameter_value(command, agen->increments[loop]);
  }
  return 0;
}

struct DoubtfulStep {
  int loop;
  isa::Formula increment;
};

/// The loops around a load whose steps may leave its generator where it was.
std::vector<DoubtfulStep> doubtful_steps(const ir::Command& command, const ir::Load& load) {
  std::vector<DoubtfulStep> steps;
  for (int loop = 0; loop < isa::loop_count - load.loops_out; ++loop) {
    if (last_trip(command, loop).is(0)) continue;
    const isa::Formula increment = increment_of(command, load.instruction.agen, loop);
    if (increment.is(0) || !increment.is_number()) steps.push_back({loop, increment});
  }
  return steps;
}

isa::Assertion repetition_warning(const ir::Command& command, const ir::Statement& load,
                                  base::Warning warning, std::string message,
                                  std::vector<std::string> notes) {
  isa::Formula repeats = 1;
  for (const DoubtfulStep& step : doubtful_steps(command, std::get<ir::Load>(load.action))) {
    repeats = both(repeats, either(equal(last_trip(command, step.loop), 0), step.increment));
  }
  notes.insert(notes.begin(), "the machine repeats a load only when a loop's step moves its generator");
  return {.kind = isa::Assertion::Kind::Warning,
          .name = std::string(name(warning)),
          .holds = repeats,
          .text = {std::move(message)},
          .notes = std::move(notes),
          .span = load.span};
}

}  // namespace

bool is_missing(const ir::Command& command, int loop) {
  const std::optional<isa::KernelOrigin>& origin = command.frame.command.origin;
  return origin && origin->counters[loop].empty();
}

isa::Formula last_trip(const ir::Command& command, int loop) {
  return parameter_value(command, isa::PReg(isa::first_block_parameter + loop));
}

Repetition repetition_of(const ir::Command& command, const ir::Load& load) {
  const std::vector<DoubtfulStep> steps = doubtful_steps(command, load);
  if (steps.empty()) return Repetition::Certain;
  const bool stands =
      std::ranges::any_of(steps, [](const DoubtfulStep& step) { return step.increment.is(0); });
  return stands ? Repetition::Skipped : Repetition::DependsOnArguments;
}

isa::Assertion load_must_repeat(const ir::Command& command, const ir::Statement& load,
                                const ir::Vector& vector) {
  return repetition_warning(
      command, load, base::Warning::LoadNotRepeated,
      fmt::format(
          "an increment of this load is 0, so '{}' is not loaded again, and its register holds another "
          "value by then",
          vector.name),
      {fmt::format(
          "there were too few registers to keep one for '{}'; move the load out of the innermost loop, "
          "or split the nest",
          vector.name)});
}

isa::Assertion host_repeats_load(const ir::Command& command, const ir::Statement& load,
                                 const ir::Vector& vector) {
  return repetition_warning(
      command, load, base::Warning::HostDiffers,
      fmt::format("an increment of this load is 0, so '{}' keeps what the operations left in it; TI's host "
                  "emulation would load it again",
                  vector.name),
      {"to start from the loaded value each time, put the operations' results in another vector"});
}

}  // namespace vcop::kernelc
