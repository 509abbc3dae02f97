#include "asm/characters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "base/words.hpp"

namespace vcop::assembler {
namespace {

struct LookAlike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view twin;  ///< empty for a character that takes no room
};

constexpr std::array<LookAlike, 24> look_alikes{{
    {0x00A0, 0x00A0, "a no-break space", " "},
    {0x00AD, 0x00AD, "a soft hyphen", ""},
    {0x00D7, 0x00D7, "a multiplication sign", "*"},
    {0x00F7, 0x00F7, "a division sign", "/"},
    {0x2000, 0x200A, "a typographic space", " "},
    {0x200B, 0x200D, "a zero-width character", ""},
    {0x200E, 0x200F, "a direction mark", ""},
    {0x2010, 0x2011, "a typographic hyphen", "-"},
    {0x2012, 0x2015, "a dash", "-"},
    {0x2016, 0x2016, "a double vertical line", "||"},
    {0x2018, 0x2019, "a curly quotation mark", "\""},
    {0x201C, 0x201D, "a curly quotation mark", "\""},
    {0x202F, 0x202F, "a narrow no-break space", " "},
    {0x2060, 0x2060, "a word joiner", ""},
    {0x2212, 0x2212, "a minus sign", "-"},
    {0x2260, 0x2260, "a not-equal sign", "!="},
    {0x2264, 0x2264, "a less-or-equal sign", "<="},
    {0x2265, 0x2265, "a greater-or-equal sign", ">="},
    {0x3000, 0x3000, "a full-width space", " "},
    {0x3001, 0x3001, "an ideographic comma", ","},
    {0x3002, 0x3002, "an ideographic full stop", "."},
    {0x3010, 0x3010, "a lenticular bracket", "["},
    {0x3011, 0x3011, "a lenticular bracket", "]"},
    {0xFEFF, 0xFEFF, "a byte-order mark", ""},
}};

/// The full-width forms repeat '!' to '~' in order.
constexpr char32_t first_full_width = 0xFF01;
constexpr char32_t last_full_width = 0xFF5E;

std::string_view name_of_ascii(char c) {
  switch (c) {
    case ',': return "comma";
    case ';': return "semicolon";
    case ':': return "colon";
    case '.': return "full stop";
    case '(':
    case ')': return "parenthesis";
    case '[':
    case ']': return "bracket";
    case '{':
    case '}': return "brace";
    default: return "character";
  }
}

struct CodePoint {
  char32_t value;
  std::size_t bytes;
};

/// The UTF-8 sequence of two or more bytes at the start of `text`, if there is one.
std::optional<CodePoint> decode_utf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t value = lead & (0x7F >> bytes);
  for (const char c : text.substr(1, bytes - 1)) {
    if ((c & 0xC0) != 0x80) return std::nullopt;
    value = value << 6 | (c & 0x3F);
  }
  return CodePoint{value, bytes};
}

std::string describe_character(char32_t c) {
  const std::string code = fmt::format("U+{:04X}", static_cast<std::uint32_t>(c));
  if (c >= first_full_width && c <= last_full_width) {
    const auto twin = static_cast<char>(c - first_full_width + '!');
    return fmt::format("this is a full-width {} ({}); write '{}'", name_of_ascii(twin), code, twin);
  }
  const auto* found =
      std::ranges::find_if(look_alikes, [&](const LookAlike& l) { return c >= l.first && c <= l.last; });
  if (found == look_alikes.end()) {
    return fmt::format("the character {} is not ASCII, so it may stand only in a comment or a string", code);
  }
  if (found->twin.empty()) return fmt::format("this is {} ({}); delete it", found->name, code);
  return fmt::format("this is {} ({}); write {}'{}'", found->name, code,
                     found->twin == " " ? "a plain space, " : "", found->twin);
}

[[noreturn]] void reject_character(const Line& line, std::string_view rest) {
  if (const auto character = decode_utf8(rest)) {
    base::fail("bad-character", line.span(rest.substr(0, character->bytes)), "{}",
               describe_character(character->value));
  }
  base::fail("bad-character", line.span(rest.substr(0, 1)),
             "the byte 0x{:02X} is not ASCII text, so it may stand only in a comment or a string",
             static_cast<unsigned char>(rest[0]));
}

}  // namespace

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
      reject_character(line, text.substr(i));
    }
  }
}

}  // namespace vcop::assembler
