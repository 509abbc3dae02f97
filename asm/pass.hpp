// One pass over the source.
#pragma once

#include "asm/context.hpp"

namespace vcop::assembler {

/// Reads the source once, from its first line to its last, into the context's program. Throws base::Error or
/// base::GiveUp at a limit, and ArgumentChanged if a survey must start again.
void run_pass(const StatementIndex& main, Context& context);

}  // namespace vcop::assembler
