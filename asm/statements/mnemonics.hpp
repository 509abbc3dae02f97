// The mnemonics of the instruction table, and the few spellings that only the assembler knows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/instruction.hpp"

namespace vcop::assembler {

struct Mnemonic {
  enum class Alias : std::uint8_t {
    None,
    Move,     ///< VMOV a, d is VOR a, a, d
    Swapped,  ///< VCMPLT and VCMPLE
  };

  isa::Instruction instruction;  ///< with every operand zero
  Alias alias = Alias::None;
  std::optional<isa::PReg> pattern{};  ///< of VLD_CUST_Pn
  std::string form{};                  ///< how it is written, for messages
};

/// `word` is in upper case.
std::optional<Mnemonic> find_mnemonic(std::string_view word);

struct MnemonicHint {
  std::optional<std::string> closest;  ///< the word that it most likely misspells
  std::string family;                  ///< how the mnemonics that start like this one are made up, if any do
};

/// For a word that is not known. `others` are the words that may stand where a mnemonic does.
MnemonicHint hint_for_mnemonic(std::string_view word, std::vector<std::string> others);

}  // namespace vcop::assembler
