// `multiply-range` and `overflow`: the answers that differ from those of plain integers.
#pragma once

#include <array>

#include "emu/context.hpp"

namespace vcop::emu {

/// An operation's registers, in the order of isa::Operation::operands.
using Operands = std::array<isa::Lanes, 3>;

/// Checks an operation once it has executed. `before` is what its registers held.
void check_arithmetic(const Context& context, const isa::Statement& statement, const Operands& before);

}  // namespace vcop::emu
