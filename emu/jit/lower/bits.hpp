#pragma once

// The operations on bit fields, in shifts and masks.

#include "emu/jit/ir/builder.hpp"

namespace vcop::emu::jit {

/// These three look at the low 32 bits.
Vec count_bits(Vec a);
Vec reverse_bits(Vec a);
Vec binary_log(Vec a);

/// The highest set bit of a natural number; -1 for 0.
Vec top_bit(Vec a);

/// Bit j, of the low 16, goes to bit 2j.
Vec spread_bits(Vec a);
/// Bit 2j, of the low 32, goes to bit j.
Vec even_bits(Vec a);

/// Bit j of lane k is bit k of lane j.
Vec transpose_bits(Vec a);

}  // namespace vcop::emu::jit
