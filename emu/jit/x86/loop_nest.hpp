// The loops, the entry and the return that surround a routine's graphs.
#pragma once

#include "emu/jit/x86/output.hpp"

namespace vcop::emu::jit::x86 {

/// Emits the routine as a function of one CallFrame*, and gives the offset of its entry.
std::size_t emit_loop_nest(Output& output);

}  // namespace vcop::emu::jit::x86
