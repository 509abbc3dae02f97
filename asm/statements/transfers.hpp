// The statements that move data and hand memories over. Each throws base::Error.
#pragma once

#include "asm/statements/operands.hpp"

namespace vcop::assembler {

/// `block` is the one that it stands in, or null.
isa::Transfer read_transfer(Operands& operands, isa::Transfer::Direction direction,
                            const isa::TileBlock* block, Context& context);
isa::Transfer read_append(Operands& operands, Context& context);
isa::Dma read_dma(Operands& operands, Context& context);
isa::Wait read_wait(Operands& operands);
isa::SelectCores read_core(Operands& operands);
isa::SelectCores read_end_core(Operands& operands);
isa::Switch read_switch(Operands& operands);
isa::SetView read_view(Operands& operands);

}  // namespace vcop::assembler
