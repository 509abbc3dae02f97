#include "debugger/core/names.hpp"

namespace vcop::debugger {

std::string counter_name(const isa::Command& command, int loop) {
  const bool is_named = command.origin && !command.origin->counters[loop].empty();
  return is_named ? command.origin->counters[loop] : "I" + std::to_string(loop + 1);
}

std::string repeat_name(const isa::Command& command) {
  return command.origin && !command.origin->repeat_counter.empty() ? command.origin->repeat_counter : "I0";
}

std::string_view result_name(const isa::Statement& statement, isa::VReg v) {
  std::string_view found;
  for (const isa::RegisterName& named : statement.names) {
    if (named.target == v && named.is_spelled && (named.is_result || found.empty())) found = named.name;
  }
  return found;
}

}  // namespace vcop::debugger
