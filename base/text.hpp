#pragma once

// Turning bytes into text, and showing text that came from a file.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vcop::base {

/// Drops a byte-order mark, and converts UTF-16 to UTF-8. Other bytes, such as GBK, and line ends stay as
/// they are.
std::string decode_text(std::span<const std::uint8_t> bytes, const std::string& path);

/// Valid UTF-8 that cannot steer a terminal, and that JSON and XML can carry: control characters (tabs and
/// line ends too), marks that reorder text and bytes that are not UTF-8 become `\xNN`.
std::string printable(std::string_view text);

/// As printable, but line feeds stay.
std::string printable_lines(std::string_view text);

/// Printable text for an element or a quoted attribute of XML or SVG. Line feeds and tabs survive in both.
std::string xml_text(std::string_view text);

/// Replaces only the bytes that are not UTF-8, each by `replacement`.
std::string valid_utf8(std::string_view text, char replacement = '?');

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace vcop::base
