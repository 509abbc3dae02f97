// The operands of the instructions in a command's body.
#pragma once

#include "asm/statements/mnemonics.hpp"
#include "asm/statements/operands.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::assembler {

/// Adds one instruction to a command and its unlinked part, or throws base::Error and adds nothing.
void read_instruction(const Mnemonic& mnemonic, Operands& operands, isa::Command& command,
                      link::UnlinkedCommand& unlinked, Context& context);

}  // namespace vcop::assembler
