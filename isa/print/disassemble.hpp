// The disassembler: a program as source text again.
#pragma once

#include <string>

#include "isa/instruction.hpp"
#include "isa/program.hpp"

namespace vcop::isa {

/// Source that assembles to the same steps, instructions, parameters and buffers.
std::string disassemble(const Program& program);

/// In TI's form: "[V1] VSTBU_NPT_ALWS V0, P8[A0], RND_SAT: P12". A paired operation starts with "|| ".
std::string to_text(const Instruction& instruction);

}  // namespace vcop::isa
