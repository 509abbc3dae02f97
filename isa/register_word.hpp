// The words that assembly keeps for registers.
#pragma once

#include <optional>
#include <string_view>

namespace vcop::isa {

/// A word that is spelled like a register: V, A, P or I, and a number.
struct RegisterWord {
  char letter;
  int number;

  /// Whether the machine has it.
  bool exists() const;
};
std::optional<RegisterWord> register_word(std::string_view word);

/// Whether the word names a register that the machine has, and so cannot be one of the user's names.
bool is_register_name(std::string_view word);

}  // namespace vcop::isa
