#include "suite/toml_text.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/words.hpp"

namespace vcop::suite {
namespace {

/// The length of the string or the comment that starts `text`.
std::size_t toml_text_length(std::string_view text) {
  if (text[0] == '#') return std::min(text.find('\n'), text.size());
  const std::string_view quotes = text.substr(0, text.starts_with(std::string(3, text[0])) ? 3 : 1);
  std::size_t at = quotes.size();
  while (at < text.size() && !text.substr(at).starts_with(quotes)) {
    at += text[0] == '"' && text[at] == '\\' ? 2 : 1;
  }
  return std::min(text.find_first_not_of(text[0], at), text.size());
}

/// Whether `escape`, which follows a backslash, ends a line. A CR before an LF does not.
bool escapes_line_end(std::string_view escape) {
  const auto starts = [escape](std::string_view code) {
    return base::same_word(escape.substr(0, code.size()), code);
  };
  return starts("n") || starts("u000A") || starts("U0000000A") ||
         (starts("r") && !starts("r\\n") && !starts("r\n"));
}

}  // namespace

void require_shallow_keys(std::string_view text, const std::string& path, int max_parts) {
  int parts = 1;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '\n' || c == '=' || c == ',') parts = 1;
    if (c == '.' && ++parts > max_parts) {
      throw base::Error("too-large",
                        {path, 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'))},
                        fmt::format("a key passes the limit of {} parts", max_parts));
    }
    at += c == '#' || c == '"' || c == '\'' ? toml_text_length(text.substr(at)) : 1;
  }
}

std::vector<int> lines_of_string(std::string_view text, int line) {
  const bool has_escapes = text[0] == '"';
  const std::size_t quotes = text.starts_with(std::string(3, text[0])) ? 3 : 1;
  text = text.substr(0, toml_text_length(text)).substr(quotes);
  // TOML drops a line end that follows the opening quotes.
  if (text.starts_with('\n') || text.starts_with("\r\n")) {
    text.remove_prefix(text.find('\n') + 1);
    ++line;
  }
  std::vector<int> lines{line};
  bool is_blank = true;  // whether the value's present line has nothing on it yet
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = has_escapes && text[at] == '\\';
    if (is_escape && base::is_blank(text[at + 1])) {
      while (base::is_blank(text[at + 1])) line += text[++at] == '\n' ? 1 : 0;
      if (is_blank) lines.back() = line;
    } else if (is_escape ? escapes_line_end(text.substr(++at)) : text[at] == '\n') {
      lines.push_back(is_escape ? line : ++line);
      is_blank = true;
    } else {
      is_blank = is_blank && base::is_blank(text[at]);
    }
  }
  return lines;
}

}  // namespace vcop::suite
