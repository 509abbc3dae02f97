#pragma once

// The operands `RND:` and `RND_SAT:`, in words or raw.

#include <vector>

#include "link/unlinked_command.hpp"
#include "asm/statements/operands.hpp"

namespace vcop::assembler {

Use read_scale(const Operands& operands, const Node& node);
/// `type` is the instruction's. An index has no type of its own, so it cannot take a bare `sat`.
Use read_round_sat(const Operands& operands, const Node& node, isa::Type type, bool is_index);

struct SaturationPlan {
  isa::Saturation mode;
  int width;                  ///< of each bound, in parameters
  std::vector<Value> bounds;  ///< as the mode reads them
};

/// The smallest mode that holds the bounds in every row. Throws an Error if there is none.
SaturationPlan plan_saturation(const Clamp& clamp, const Table& table);

}  // namespace vcop::assembler
