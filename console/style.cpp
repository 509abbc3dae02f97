#include "console/style.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>
#include <unistd.h>

namespace vcop::console {

Style Style::of(Stream stream) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  const bool is_terminal = ::isatty(stream == Stream::Output ? STDOUT_FILENO : STDERR_FILENO) != 0;
  return {is_terminal && variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
}

std::string Style::paint(std::string_view code, std::string_view text) const {
  return colour ? fmt::format("\x1B[{}m{}\x1B[0m", code, text) : std::string(text);
}

std::string format_seconds(double seconds) {
  for (const char* unit : {"s", "ms", "us"}) {
    if (seconds >= 0.9995) {
      return fmt::format("{:.{}f} {}", seconds, seconds < 9.995 ? 2 : seconds < 99.95 ? 1 : 0, unit);
    }
    seconds *= 1000;
  }
  return fmt::format("{:.0f} ns", seconds);
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace vcop::console
