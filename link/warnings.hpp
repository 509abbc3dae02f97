#pragma once

// What is legal, but probably not meant.

#include "base/reporter.hpp"
#include "link/unlinked_command.hpp"
#include "link/formula_table.hpp"

namespace vcop::assembler {

/// `written` holds the registers that earlier commands write, and gains this one's.
void warn_about(const isa::Command& command, const Draft& draft, const Table& table, isa::VRegSet& written,
                Reporter& reporter);

}  // namespace vcop::assembler
