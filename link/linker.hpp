#pragma once

// What waits for the end of the source: addresses, parameter blocks, and the checks of the whole program.

#include <vector>

#include "link/unlinked_command.hpp"
#include "link/memory_layout.hpp"

namespace vcop::assembler {

/// `drafts` has one for each command, in the order of Program::commands().
void link(std::vector<Draft>& drafts, Layout& layout, Context& context);

}  // namespace vcop::assembler
