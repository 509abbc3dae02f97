#pragma once

#include "asm/line.hpp"

namespace vcop::assembler {

/// Throws an Error at an unclosed string, or at the first byte outside a string that the language has no use
/// for. A character that only looks like ASCII is named, with its twin.
void check_characters(const Line& line);

}  // namespace vcop::assembler
