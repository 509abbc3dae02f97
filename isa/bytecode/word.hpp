// One 32-bit word for each instruction. The encoding is our own; docs/bytecode.md draws it.
#pragma once

#include <cstdint>
#include <optional>

#include "isa/command.hpp"
#include "isa/instruction.hpp"

namespace vcop::isa {

/// VCTRL n, RPT_END
struct RepeatWord {
  int repeats = 0;  ///< n
};

/// VLOOP
struct LoopWord {
  CommandKind kind = CommandKind::Comp;
  int length = 1;       ///< CL#
  int block_words = 2;  ///< PL#
};

LoopWord loop_word(const Command& command);

std::uint32_t encode_word(const Instruction& instruction);
std::uint32_t encode_word(const RepeatWord& repeat);
std::uint32_t encode_word(const LoopWord& loop);

/// Each gives none unless encoding its result gives `word` again, so no two words mean the same.
std::optional<Instruction> decode_instruction(std::uint32_t word);
std::optional<RepeatWord> decode_repeat(std::uint32_t word);
std::optional<LoopWord> decode_loop(std::uint32_t word);

}  // namespace vcop::isa
