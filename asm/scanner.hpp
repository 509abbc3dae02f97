// The one scanner of source lines: where their comments, strings and words are. The assembler cuts
// statements with it, the debugger colours them, and the advisor edits them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace vcop::assembler {

struct Token {
  enum class Kind : std::uint8_t {
    Blanks,
    Word,     ///< letters, digits and underscores: a name or a number
    String,   ///< with its quotes; one that is never closed ends with its line
    Comment,  ///< with the marks that open and close it
    Symbol,   ///< any other one byte
  };

  Kind kind;
  std::string_view text;

  bool is(char symbol) const { return kind == Kind::Symbol && text[0] == symbol; }
};

/// Kernel-C differs only in its comments: `;` starts none, and `/*` starts one that may span lines.
enum class Language : std::uint8_t { Assembly, KernelC };

/// Takes the first token off a text that is not empty. Any bytes will do.
Token take_token(std::string_view& text, Language language = Language::Assembly);

/// Where the line's comment starts, or else its length.
std::size_t find_comment(std::string_view line);

/// Cuts at the commas that are outside brackets and strings, and trims each part. A blank text has no parts.
std::vector<std::string_view> split_at_commas(std::string_view text);

/// Just past the string that opens at `quote_at`, or npos if its line ends first.
std::size_t end_of_string(std::string_view text, std::size_t quote_at);

}  // namespace vcop::assembler
