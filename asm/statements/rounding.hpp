// The operands `RND:` and `RND_SAT:`, in words or raw.
#pragma once

#include <vector>

#include "asm/statements/operands.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::assembler {

link::ParameterUse read_scale(const Operands& operands, const Node& node);
/// `type` is the instruction's. An index has no type of its own, so it cannot take a bare `sat`.
link::ParameterUse read_round_sat(const Operands& operands, const Node& node, base::ElementType type,
                                  bool is_index);

}  // namespace vcop::assembler
