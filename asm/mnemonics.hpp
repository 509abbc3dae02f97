#pragma once

// The mnemonics of the instruction table, and the few spellings that only the assembler knows.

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

std::vector<std::string> all_mnemonics();

/// How the mnemonics of the family that `word` seems to belong to are made up. Empty if it is of none.
std::string explain_family(std::string_view word);

}  // namespace vcop::assembler
