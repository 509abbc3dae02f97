// Chooses how a RND_SAT word holds the bounds of a saturation.
#pragma once

#include <vector>

#include "link/formula_table.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::link {

struct SaturationPlan {
  isa::Saturation mode;
  int width;                         ///< of each bound, in parameters
  std::vector<isa::Formula> bounds;  ///< as the mode reads them
};

/// The smallest mode that holds the bounds in every row. Throws base::Error if there is none.
SaturationPlan plan_saturation(const Clamp& clamp, const FormulaTable& table);

}  // namespace vcop::link
