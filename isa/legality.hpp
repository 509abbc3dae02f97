#pragma once

// What a legal program is. The assembler and the bytecode loader both end here, and the emulator relies on
// it.

#include "base/diagnostic.hpp"
#include "isa/program.hpp"

namespace vcop::isa {

/// The errors in a program, and its `dma-stride` warnings. It is safe on any numbers and indices, provided
/// that each enumeration holds one of its values.
Diagnostics check(const Program& program);

/// The parts of check(), for a front end that wants to go on after an error. Each appends to `found`.
/// check_body() looks only at the kind and the instructions.
void check_body(const Command& command, const Source& source, Diagnostics& found);
/// For instructions among which some may be missing: only the errors that no missing one could mend.
void check_fragment(std::span<const Statement> statements, const Source& source, Diagnostics& found);
void check_buffers(const Program& program, Diagnostics& found);
/// These two need sound buffers.
void check_dma(const Program& program, const Dma& dma, Diagnostics& found);
void check_transfer(const Program& program, const Transfer& transfer, const TileBlock* block,
                    Diagnostics& found);

}  // namespace vcop::isa
