// Single statements, as the assembler reads them. The disassembly and the listing share these.
#pragma once

#include <string>

#include "isa/bytecode/word.hpp"
#include "isa/program.hpp"

namespace vcop::isa::print {

std::string to_text(const RepeatWord& repeat);
std::string to_text(const LoopWord& loop);
/// `block` is null outside a tile block.
std::string to_text(const Program& program, const Transfer& transfer, const TileBlock* block);
/// A constant border, which no statement can ask for, reads "FILL".
std::string to_text(const Program& program, const Descriptor& descriptor);
std::string to_text(const Wait& wait);
std::string to_text(const Switch& change);
std::string to_text(const SetView& change);
std::string to_text(const SelectCores& select);
/// Only the `.tiles` line.
std::string to_text(const Program& program, const TileBlock& block);

/// "u8, [64, 64]"
std::string type_and_shape(const Buffer& buffer);
/// "out, tables: 8"; all but a local buffer's `at`.
std::string attributes(const Program& program, const Buffer& buffer);

}  // namespace vcop::isa::print
