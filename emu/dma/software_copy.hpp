// The software path: the scalar core copies for a FETCH or a DRAIN whose frame DMA may not touch.
#pragma once

#include <cstdint>

#include "emu/system.hpp"

namespace vcop::emu {

/// What the scalar core spends on each row, besides its bytes.
inline constexpr std::int64_t cpu_row_cycles = 40;

/// The whole time of a descriptor that the scalar core copies.
std::int64_t software_copy_cycles(const DmaFigures& figures, const isa::Descriptor& descriptor);

/// Raises `software-copy`, once for each transfer.
void warn_of_software_copy(System& system, const isa::Transfer& transfer);

}  // namespace vcop::emu
