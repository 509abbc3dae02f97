// Does two taps of a filter with one multiplication.
#pragma once

#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit::x86 {

/// Where an unrolled body adds up neighbouring bytes times neighbouring halfwords, VPMADDWD takes two of each
/// at once, and saves two loads as well.
void pair_taps(Routine& routine);

}  // namespace vcop::emu::jit::x86
