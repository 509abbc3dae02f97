// Which lanes of a load matter. A lookup or a histogram with fewer than 8 tables still loads 8 indices, and
// what the others read is no mistake.
#pragma once

#include <variant>

#include "isa/command.hpp"

namespace vcop::emu {

/// How many lanes of a command's plain loads it goes on to use, from lane 0.
inline int used_lanes(const isa::Command& command) {
  if (const auto* bins = command.find<isa::HistLoad>()) return bins->tables;
  const auto* lookup = command.find<isa::TableLoad>();
  if (lookup == nullptr) return isa::lane_count;
  return command.find<isa::Store>()->predicate ? command.stored_lanes() : lookup->tables;
}

/// How many elements of an instruction's Access matter, from the first.
inline int used_elements(const isa::Command& command, const isa::Statement& statement) {
  const bool feeds_tables =
      command.kind != isa::CommandKind::Comp && std::holds_alternative<isa::Load>(statement.instruction);
  return feeds_tables ? used_lanes(command) : 2 * isa::lane_count;
}

}  // namespace vcop::emu
