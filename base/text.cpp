#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <memory>

#include <fmt/format.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include "base/error.hpp"

namespace vcop::base {
namespace {

struct Character {
  UChar32 code = 0;  ///< negative for a byte that is not UTF-8
  std::size_t size = 0;
};

Character first_character(std::string_view text) {
  const std::uint8_t* bytes = as_bytes(text).data();
  Character character;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
  U8_NEXT(bytes, character.size, text.size(), character.code);
  if (character.code < 0) character.size = 1;
  return character;
}

bool is_printable(UChar32 code) {
  if (code < 0 || U_IS_UNICODE_NONCHAR(code)) return false;
  const bool steers = (U_GET_GC_MASK(code) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0;
  return !steers && !u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL);
}

std::string printable_but(std::string_view text, std::string_view allowed) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (is_printable(character.code) || allowed.find(text[0]) != std::string_view::npos) {
      result += text.substr(0, character.size);
      text.remove_prefix(character.size);
    } else {
      result += fmt::format("\\x{:02X}", as_bytes(text)[0]);
      text.remove_prefix(1);
    }
  }
  return result;
}

/// The ASCII that a character looks like, or nothing.
std::string ascii_look_alike(UChar32 code) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Transliterator> to_ascii(
      icu::Transliterator::createInstance("NFKC; [:^Letter:] Latin-ASCII", UTRANS_FORWARD, status));
  icu::UnicodeString text(code);
  if (to_ascii) to_ascii->transliterate(text);
  std::string twin;
  text.toUTF8String(twin);
  return std::ranges::all_of(twin, [](char c) { return c >= ' ' && c <= '~'; }) ? twin : "";
}

/// Unicode's name for a character, as it stands in a sentence: "a full-width comma".
std::string character_name(UChar32 code) {
  UErrorCode status = U_ZERO_ERROR;
  std::string name(128, '\0');
  name.resize(u_charName(code, U_UNICODE_CHAR_NAME, name.data(), static_cast<int>(name.size()), &status));
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (name.starts_with("fullwidth ")) {
    name = "full-width " + (u_isalnum(code) ? "character" : name.substr(10));
  }
  return (name.find_first_of("aeiou") == 0 ? "an " : "a ") + name;
}

}  // namespace

std::string decode_text(std::span<const std::uint8_t> bytes, const std::string& path) {
  std::string_view text = as_text(bytes);
  UErrorCode status = U_ZERO_ERROR;
  int mark = 0;
  while (const char* encoding =
             ucnv_detectUnicodeSignature(text.data(), static_cast<int>(text.size()), &mark, &status)) {
    text.remove_prefix(mark);
    if (ucnv_compareNames(encoding, "UTF-8") == 0) continue;
    const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    std::u16string wide(text.size() / 2, u'\0');
    const int length = ucnv_toUChars(converter.getAlias(), wide.data(), static_cast<int>(wide.size()),
                                     text.data(), static_cast<int>(text.size()), &status);
    wide.resize(std::min<std::size_t>(length, wide.size()));
    std::string result;
    icu::UnicodeString(false, wide.data(), static_cast<int>(wide.size())).toUTF8String(result);
    if (U_SUCCESS(status)) return result;
    throw Error("bad-encoding", {path, 1 + static_cast<int>(std::ranges::count(result, '\n'))},
                fmt::format("the file starts as {}, but does not go on so", encoding), {"save it as UTF-8"});
  }
  return std::string(text);
}

std::string printable(std::string_view text) { return printable_but(text, ""); }

std::string printable_lines(std::string_view text) { return printable_but(text, "\n"); }

std::string valid_utf8(std::string_view text, char replacement) {
  std::string result(text);
  for (std::size_t at = 0; at < text.size(); at = next_character(text, at)) {
    if (first_character(text.substr(at)).code < 0) result[at] = replacement;
  }
  return result;
}

std::u32string to_utf32(std::string_view text) {
  std::u32string result;
  for (std::size_t at = 0; at < text.size(); at = next_character(text, at)) {
    const UChar32 code = first_character(text.substr(at)).code;
    result += code < 0 ? U'\uFFFD' : static_cast<char32_t>(code);
  }
  return result;
}

std::string to_utf8(char32_t character) {
  std::string text;
  return icu::UnicodeString(static_cast<UChar32>(character)).toUTF8String(text);
}

std::size_t next_character(std::string_view text, std::size_t offset) {
  return offset < text.size() ? offset + first_character(text.substr(offset)).size : text.size();
}

std::size_t previous_character(std::string_view text, std::size_t offset) {
  auto at = static_cast<int>(offset);
  if (at > 0) U8_BACK_1(as_bytes(text).data(), 0, at);
  return at;
}

int display_width(char32_t character) {
  const auto code = static_cast<UChar32>(character);
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

int display_width(std::string_view text) {
  int width = 0;
  for (const char32_t character : to_utf32(text)) width += display_width(character);
  return width;
}

std::string describe_stray_character(std::string_view text) {
  constexpr std::string_view rule = "so it may stand only in a comment or a string";
  const UChar32 code = first_character(text).code;
  if (code < 0x80) return fmt::format("the byte 0x{:02X} is not ASCII text, {}", as_bytes(text)[0], rule);
  const auto advise = [code](std::string_view name, std::string_view advice) {
    return fmt::format("this is {} (U+{:04X}); {}", name, code, advice);
  };
  if (u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) {
    return advise("a zero-width character", "delete it");
  }
  if (u_hasBinaryProperty(code, UCHAR_QUOTATION_MARK) && ublock_getCode(code) == UBLOCK_GENERAL_PUNCTUATION) {
    return advise("a curly quotation mark", "write '\"'");
  }
  const std::string twin = ascii_look_alike(code);
  if (twin.empty()) return fmt::format("the character U+{:04X} is not ASCII, {}", code, rule);
  return advise(character_name(code),
                fmt::format("write {}'{}'", twin == " " ? "a plain space, " : "", twin));
}

}  // namespace vcop::base
