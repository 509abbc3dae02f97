// The directives that define a name for a number or a register, and the one that checks numbers.
#pragma once

#include "asm/statements/operands.hpp"

namespace vcop::assembler {

void define_constant(Operands& operands, Context& context);
void define_argument(Operands& operands, Context& context);
void define_register_name(Operands& operands, Context& context);
/// Inside `block`, which may be null, the condition must hold for every tile. Returns one that only the
/// scalar core can check.
std::optional<isa::Assertion> check_assertion(Operands& operands, const isa::TileBlock* block,
                                              Context& context);

/// Reports each of the caller's arguments that the program does not declare.
void check_arguments(Context& context);

/// Takes the first operand, and claims it as a name.
Symbol& declare_next(Operands& operands, Context& context, std::string& name);

}  // namespace vcop::assembler
