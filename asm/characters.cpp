#include "asm/characters.hpp"

#include "base/text.hpp"
#include "base/words.hpp"

namespace vcop::assembler {

void check_characters(const Line& line) {
  const std::string_view text = line.text();
  for (std::size_t i = 0; i < text.size();) {
    const char c = text[i];
    if (c == '"') {
      const std::size_t end = end_of_string(text, i);
      if (end == std::string_view::npos) {
        base::fail("syntax", line.span(text.substr(i, 1)), "this string is never closed");
      }
      i = end;
    } else if (c == '\\') {
      const std::string_view use = text.substr(i, 1 + base::first_word(text.substr(i + 1)).size());
      base::fail("unknown-name", line.span(use),
                 "{} is not a parameter of a macro, or the counter of a .rept, here", base::quote(use));
    } else if ((c >= ' ' && c <= '~') || base::is_blank(c)) {
      ++i;
    } else {
      const std::string_view stray = text.substr(i, base::next_character(text, i) - i);
      base::fail("bad-character", line.span(stray), "{}", base::describe_stray_character(stray));
    }
  }
}

}  // namespace vcop::assembler
