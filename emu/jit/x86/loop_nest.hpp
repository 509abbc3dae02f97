#pragma once

#include "emu/jit/x86/output.hpp"

namespace vcop::emu::jit::x86 {

/// Emits the routine as a function of one CallFrame*, and gives its entry.
Label emit_loop_nest(Output& output);

}  // namespace vcop::emu::jit::x86
