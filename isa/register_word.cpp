#include "isa/register_word.hpp"

#include "base/words.hpp"
#include "isa/registers.hpp"

namespace vcop::isa {

bool RegisterWord::exists() const {
  switch (letter) {
    case 'V': return number < vector_count;
    case 'A': return number < agen_count;
    case 'I': return number <= loop_count;
    default:
      return number < parameter_count ||
             (number >= first_counter_parameter && number < first_counter_parameter + loop_count);
  }
}

std::optional<RegisterWord> register_word(std::string_view word) {
  if (word.size() < 2 || word.size() > 4 || (word[1] == '0' && word.size() > 2)) return std::nullopt;
  RegisterWord found{static_cast<char>(word[0] & ~0x20), 0};
  if (std::string_view("VAPI").find(found.letter) == std::string_view::npos) return std::nullopt;
  for (const char c : word.substr(1)) {
    if (!base::is_digit(c)) return std::nullopt;
    found.number = 10 * found.number + (c - '0');
  }
  return found;
}

bool is_register_name(std::string_view word) {
  const std::optional<RegisterWord> found = register_word(word);
  return found && found->exists();
}

}  // namespace vcop::isa
