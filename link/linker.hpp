// The linker: what waits for the end of the source.
//
// Each step needs the one before it. Scratch buffers are placed once their lifetimes are known. Every buffer
// then has an address, so equal operands can share a parameter, and each command is given its parameter
// registers. That fixes the size of each block, so the blocks can be placed, which gives labels their
// addresses. Only then can every formula be evaluated, into the blocks and the tile tables. isa::check() has
// the last word.
#pragma once

#include "link/memory_layout.hpp"

namespace vcop::link {

/// Finishes `unlinked.program`, or reports why not. Throws base::GiveUp at a limit.
void link(UnlinkedProgram& unlinked, MemoryLayout& layout);

}  // namespace vcop::link
