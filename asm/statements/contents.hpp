// The initial contents of a buffer or a frame.
#pragma once

#include <cstdint>
#include <vector>

#include "asm/statements/operands.hpp"

namespace vcop::assembler {

/// Buffer::contents for `= 7`, `= {...}`, `= each(k: ...)` or `= file("...")`. Throws base::Error.
std::vector<std::uint8_t> read_contents(const Operands& operands, const Node& node, const isa::Buffer& buffer,
                                        Context& context);

}  // namespace vcop::assembler
