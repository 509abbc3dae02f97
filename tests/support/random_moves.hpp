#pragma once

// Random steps that move data between frames and local memory.

#include "isa/program.hpp"
#include "tests/support/random_program_builder.hpp"

namespace vcop::test_support {

/// A FETCH or a DRAIN between some part of a buffer and a new frame, perhaps over its edges.
isa::Transfer random_transfer(RandomProgramBuilder& builder, isa::BufferId buffer);

/// Appends a DMA to or from a buffer, with the switches and waits that make it safe.
void add_random_dma(RandomProgramBuilder& builder, isa::BufferId buffer);

/// A block with no commands yet. It fetches both buffers whole, and drains a part of `result`.
isa::TileBlock random_tiles(RandomProgramBuilder& builder, isa::BufferId window, isa::BufferId result);

}  // namespace vcop::test_support
