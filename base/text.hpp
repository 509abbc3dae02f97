// Turning bytes into text, and measuring and showing text that came from a file. ICU does the work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace vcop::base {

/// Converts a file that has a byte-order mark to UTF-8 without one, or throws "bad-encoding". Unmarked bytes,
/// such as GBK, and line ends stay as they are.
std::string decode_text(std::span<const std::uint8_t> bytes, const std::string& path);

/// Valid UTF-8 that cannot steer a terminal, and that JSON and XML can carry: control characters (tabs and
/// line ends too), marks that reorder text and bytes that are not UTF-8 become `\xNN`.
std::string printable(std::string_view text);

/// As printable, but line feeds stay.
std::string printable_lines(std::string_view text);

/// Replaces only the bytes that are not UTF-8, each by `replacement`.
std::string valid_utf8(std::string_view text, char replacement = '?');

/// A byte that is not UTF-8 becomes U+FFFD.
std::u32string to_utf32(std::string_view text);
std::string to_utf8(char32_t character);

/// The offsets of the characters after and before the one at `offset`. Both stop at the ends of the text.
std::size_t next_character(std::string_view text, std::size_t offset);
std::size_t previous_character(std::string_view text, std::size_t offset);

/// The columns taken on a terminal, in any locale: 2 for a Chinese character, and 0 for a combining accent.
int display_width(char32_t character);
int display_width(std::string_view text);

/// Why the first character of `text` may not stand in a program, outside comments and strings. One that only
/// looks like ASCII is named, with what to write for it.
std::string describe_stray_character(std::string_view text);

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace vcop::base
