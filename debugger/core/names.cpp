#include "debugger/core/names.hpp"

#include <algorithm>

namespace vcop::debugger {

std::string_view command_name(const isa::Command& command) {
  return command.label.empty() && command.origin ? command.origin->kernel : command.label;
}

std::string counter_name(const isa::Command& command, int loop) {
  const bool is_named = command.origin && !command.origin->counters[loop].empty();
  return is_named ? command.origin->counters[loop] : "I" + std::to_string(loop + 1);
}

std::string repeat_name(const isa::Command& command) {
  return command.origin && !command.origin->repeat_counter.empty() ? command.origin->repeat_counter : "I0";
}

std::optional<int> find_counter(const isa::Command* command, std::string_view name) {
  if (command == nullptr || !command->origin) return std::nullopt;
  // An inner counter hides an outer one of the same name.
  for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
    if (command->origin->counters[loop] == name) return loop;
  }
  return command->origin->repeat_counter == name ? std::optional(-1) : std::nullopt;
}

std::string_view result_name(const isa::Statement& statement, isa::VReg v) {
  std::string_view found;
  for (const isa::RegisterName& named : statement.names) {
    if (named.target == v && named.is_spelled && (named.is_result || found.empty())) found = named.name;
  }
  return found;
}

void KernelVectors::note(const isa::Statement& statement, bool is_kernels, const emu::Machine& machine,
                         std::int64_t time) {
  if (!is_kernels && vectors_.empty()) return;
  for (const isa::RegisterName& named : statement.names) {
    if (is_kernels && !named.is_result) place(named);
  }
  const isa::VRegSet written = isa::registers_written(statement.instruction);
  for (Vector& vector : vectors_) {
    if (vector.evicted_at || (written & isa::set_of(vector.target)) == 0) continue;
    vector.evicted_at = time;
    vector.last_value = machine[vector.target];
  }
  for (const isa::RegisterName& named : statement.names) {
    if (is_kernels && named.is_result) place(named);
  }
}

void KernelVectors::place(const isa::RegisterName& named) {
  const auto found = std::ranges::find(vectors_, named.name, &Vector::name);
  (found == vectors_.end() ? vectors_.emplace_back() : *found) = {named.name, named.target};
}

const KernelVectors::Vector* KernelVectors::find(std::string_view name) const {
  const auto found = std::ranges::find(vectors_, name, &Vector::name);
  return found == vectors_.end() ? nullptr : &*found;
}

std::string_view KernelVectors::name_in(isa::VReg v) const {
  const auto found = std::ranges::find_if(
      vectors_, [&](const Vector& each) { return each.target == v && !each.evicted_at; });
  return found == vectors_.end() ? std::string_view() : found->name;
}

}  // namespace vcop::debugger
