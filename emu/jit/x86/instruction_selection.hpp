// Rewrites the IR where AVX2 has a quicker instruction than the general one.
#pragma once

#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit::x86 {

void select_instructions(Routine& routine);

}  // namespace vcop::emu::jit::x86
