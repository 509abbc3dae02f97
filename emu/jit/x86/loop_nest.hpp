#pragma once

#include "emu/jit/x86/output.hpp"

namespace vcop::emu::jit::x86 {

/// Emits the routine as a function of one Frame*, and gives its entry.
Label emit_nest(Output& output);

}  // namespace vcop::emu::jit::x86
