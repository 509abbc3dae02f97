// What a legal program is. The assembler and the bytecode loader both end here, and the emulator relies on
// it.
#pragma once

#include "base/diagnostic.hpp"
#include "isa/program.hpp"

namespace vcop::isa {

/// The errors in a program, and its `dma-stride` warnings. It is safe on any numbers and indices, provided
/// that each enumeration holds one of its values.
base::Diagnostics check(const Program& program);

/// The parts of check(), for a front end that wants to go on after an error. Each appends to `found`.
/// check_body() looks only at the kind and the instructions.
void check_body(const Command& command, const base::Source& source, base::Diagnostics& found);
/// For instructions among which some may be missing: only the errors that no missing one could mend.
void check_fragment(std::span<const Statement> statements, const base::Source& source,
                    base::Diagnostics& found);
void check_buffers(const Program& program, base::Diagnostics& found);
/// These two need sound buffers.
void check_dma(const Program& program, const Dma& dma, base::Diagnostics& found);
void check_transfer(const Program& program, const Transfer& transfer, const TileBlock* block,
                    base::Diagnostics& found);

}  // namespace vcop::isa
