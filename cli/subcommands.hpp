#pragma once

#include "console/options.hpp"

namespace vcop::cli {

Subcommand asm_subcommand();
Subcommand disasm_subcommand();
Subcommand run_subcommand();
Subcommand profile_subcommand();
Subcommand debug_subcommand();
Subcommand test_subcommand();
Subcommand new_subcommand();
Subcommand list_subcommand();

}  // namespace vcop::cli
