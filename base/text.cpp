#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>
#include <iconv.h>

#include "base/error.hpp"

namespace vcop::base {
namespace {

struct Encoding {
  std::string_view mark;
  const char* name;
};

/// UTF-32LE comes first, because its mark starts as that of UTF-16LE does.
constexpr std::array<Encoding, 4> wide_encodings{{{{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
                                                  {{"\0\0\xFE\xFF", 4}, "UTF-32BE"},
                                                  {"\xFF\xFE", "UTF-16LE"},
                                                  {"\xFE\xFF", "UTF-16BE"}}};

std::string convert_to_utf8(std::string_view text, const char* encoding, const std::string& path) {
  std::string result(text.size() / 2 * 3, '\0');
  char* source = const_cast<char*>(text.data());
  char* target = result.data();
  std::size_t unread = text.size();
  std::size_t room = result.size();
  iconv_t converter = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    ::iconv(converter, &source, &unread, &target, &room);
    ::iconv_close(converter);
  }
  result.resize(result.size() - room);
  if (unread == 0) return result;
  throw Error("bad-encoding", {path, 1 + static_cast<int>(std::ranges::count(result, '\n'))},
              fmt::format("the file starts as {}, but does not go on so", encoding), {"save it as UTF-8"});
}

struct Character {
  char32_t code = 0;
  std::size_t size = 0;  ///< 0 if the bytes are not UTF-8
};

Character first_character(std::string_view text) {
  const std::span bytes = as_bytes(text);
  if (bytes[0] < 0x80) return {bytes[0], 1};
  const std::size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
  if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || bytes.size() < size) return {};
  char32_t code = bytes[0] & (0x7F >> size);
  for (const std::uint8_t byte : bytes.subspan(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (byte & 0x3F);
  }
  const bool overlong = code < (size == 4 ? 0x10000U : size == 3 ? 0x800U : 0x80U);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? Character{} : Character{code, size};
}

bool is_printable(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  const bool reorders = code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
                        (code >= 0x2066 && code <= 0x2069);
  return !control && !reorders && code != 0xFFFE && code != 0xFFFF;
}

std::string printable_but(std::string_view text, std::string_view allowed) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.size > 0 &&
        (is_printable(character.code) || allowed.find(text[0]) != std::string_view::npos)) {
      result += text.substr(0, character.size);
      text.remove_prefix(character.size);
    } else {
      result += fmt::format("\\x{:02X}", as_bytes(text)[0]);
      text.remove_prefix(1);
    }
  }
  return result;
}

}  // namespace

std::string decode_text(std::span<const std::uint8_t> bytes, const std::string& path) {
  constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
  std::string_view text = as_text(bytes);
  for (const Encoding& encoding : wide_encodings) {
    if (text.starts_with(encoding.mark)) {
      return convert_to_utf8(text.substr(encoding.mark.size()), encoding.name, path);
    }
  }
  while (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
  return std::string(text);
}

std::string printable(std::string_view text) { return printable_but(text, ""); }

std::string printable_lines(std::string_view text) { return printable_but(text, "\n"); }

std::string xml_text(std::string_view text) {
  std::string result;
  for (const char c : printable_but(text, "\n\t")) {
    const bool special = std::string_view("<>&\"'\n\t").find(c) != std::string_view::npos;
    result += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return result;
}

std::string valid_utf8(std::string_view text, char replacement) {
  std::string result(text);
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = first_character(text.substr(at)).size;
    if (size == 0) result[at] = replacement;
    at += std::max<std::size_t>(size, 1);
  }
  return result;
}

}  // namespace vcop::base
