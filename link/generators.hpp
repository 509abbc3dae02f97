// Turns the strides of address generators into the increments that the machine adds.
#pragma once

#include "base/reporter.hpp"
#include "link/formula_table.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::link {

/// Gives a value to each increment that is written as a stride. The command's patches must be known.
void work_out_increments(UnlinkedCommand& unlinked);

/// Reports a patch that would leave increments wrong, and a generator that moves under a COLLAT.
void check_generators(const isa::Command& command, const UnlinkedCommand& unlinked, const FormulaTable& table,
                      base::Reporter& reporter);

}  // namespace vcop::link
