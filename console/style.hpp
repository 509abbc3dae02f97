// How text looks on a terminal: colours, times, and words to paste into a shell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace vcop::console {

enum class Stream : std::uint8_t { Output, Error };

/// Colours text, or leaves it plain.
struct Style {
  bool colour = false;

  /// Colour only on a terminal, and never under NO_COLOR.
  static Style of(Stream stream);

  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  std::string red(std::string_view text) const { return paint("1;31", text); }
  std::string green(std::string_view text) const { return paint("1;32", text); }
  std::string magenta(std::string_view text) const { return paint("1;35", text); }
  std::string cyan(std::string_view text) const { return paint("1;36", text); }
  /// `code` is the parameter of an SGR escape.
  std::string paint(std::string_view code, std::string_view text) const;
};

/// "863 ns", "1.25 ms"
std::string format_seconds(double seconds);
/// One word for a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace vcop::console
