#pragma once

// What diagnostics call a register.

#include <algorithm>
#include <string>

#include "isa/command.hpp"

namespace vcop::isa {

/// "V3"
template <char Letter>
std::string spelled(Register<Letter> r) {
  return Letter + std::to_string(r.number);
}

/// As the statement's source writes it: by the name that `.reg` gave, if it has one.
inline std::string written_as(const Statement& statement, VReg v) {
  const auto named = std::ranges::find(statement.names, v, &RegisterName::target);
  return named == statement.names.end() ? spelled(v) : named->name;
}

/// "sum (V3)", or just "V3".
inline std::string shown_as(const Statement& statement, VReg v) {
  const std::string name = written_as(statement, v);
  return name == spelled(v) ? name : name + " (" + spelled(v) + ")";
}

}  // namespace vcop::isa
