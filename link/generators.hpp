#pragma once

// From strides to increments.

#include "base/reporter.hpp"
#include "link/unlinked_command.hpp"
#include "link/formula_table.hpp"

namespace vcop::assembler {

/// Gives a value to each increment that is written as a stride. The draft's patches must be known.
void work_out_increments(Draft& draft);

/// Reports a patch that would leave increments wrong, and a generator that moves under a COLLAT.
void check_generators(const isa::Command& command, const Draft& draft, const Table& table,
                      Reporter& reporter);

}  // namespace vcop::assembler
