#pragma once

// What is legal, but probably not meant.

#include "asm/error.hpp"
#include "asm/link/draft.hpp"
#include "asm/values/table.hpp"

namespace vcop::assembler {

/// `written` holds the registers that earlier commands write, and gains this one's.
void warn_about(const isa::Command& command, const Draft& draft, const Table& table, isa::VRegSet& written,
                Reporter& reporter);

}  // namespace vcop::assembler
