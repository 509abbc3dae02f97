// `beyond-silicon`: instructions that this emulator runs, but the chip cannot.
#pragma once

#include "emu/context.hpp"

namespace vcop::emu {

/// Checks the command that is starting.
void check_against_silicon(const Context& context);

}  // namespace vcop::emu
