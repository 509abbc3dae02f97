// A late formula as an expression of the assembler.
#pragma once

#include <string>

#include "isa/program.hpp"

namespace vcop::isa::print {

/// `block` names the tile counters, and is null outside a tile block. Checks of a range are left out, since
/// the assembler adds its own.
std::string expression_text(const Formula& formula, const Program& program, const TileBlock* block);

/// `.assert condition, "message"`
std::string to_text(const Assertion& assertion, const Program& program, const TileBlock* block);

}  // namespace vcop::isa::print
