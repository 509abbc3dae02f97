// Warnings about assembly that is legal, but probably not meant.
#pragma once

#include "base/reporter.hpp"
#include "link/formula_table.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::link {

/// `written` holds the registers that earlier commands write, and gains this one's.
void warn_about(const isa::Command& command, const UnlinkedCommand& unlinked, const FormulaTable& table,
                isa::VRegSet& written, base::Reporter& reporter);

}  // namespace vcop::link
