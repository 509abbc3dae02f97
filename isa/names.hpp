// What diagnostics call registers and loop counters, in the language of the source.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "isa/command.hpp"

namespace vcop::isa {

/// "V3"
template <char Letter>
std::string spelled(Register<Letter> r) {
  return Letter + std::to_string(r.number);
}

/// As the statement's source writes it: by the name that `.reg` gave or that of a Kernel-C vector, if it has
/// one. Where the register changes names, `is_result` chooses the one after the statement.
inline std::string written_as(const Statement& statement, VReg v, bool is_result = false) {
  auto named = std::ranges::find_if(statement.names, [&](const RegisterName& each) {
    return each.target == v && each.is_result == is_result;
  });
  if (named == statement.names.end()) named = std::ranges::find(statement.names, v, &RegisterName::target);
  return named == statement.names.end() ? spelled(v) : named->name;
}

/// "sum (V3)", or just "V3".
inline std::string shown_as(const Statement& statement, VReg v) {
  const std::string name = written_as(statement, v);
  return name == spelled(v) ? name : name + " (" + spelled(v) + ")";
}

/// One of two wordings, by the language that a command was written in.
inline std::string worded_for(const Command& command, std::string_view assembly, std::string_view kernel_c) {
  return std::string(command.origin ? kernel_c : assembly);
}

}  // namespace vcop::isa
