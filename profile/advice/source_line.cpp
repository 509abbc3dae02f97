#include "profile/advice/source_line.hpp"

#include <algorithm>
#include <cctype>

namespace vcop::profile {
namespace {

constexpr std::string_view blanks = " \t";

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string in_capitals(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return capitals;
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0) {
  for (std::size_t at = text.find(word, from); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    const bool starts = at == 0 || !is_word_character(text[at - 1]);
    if (starts && (end == text.size() || !is_word_character(text[end]))) return at;
  }
  return std::string_view::npos;
}

std::size_t find_comment(std::string_view text) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (!quoted && (text[at] == ';' || text.substr(at).starts_with("//"))) return at;
  }
  return text.size();
}

/// The start and the length of [start, end) without the blanks at its ends.
std::pair<std::size_t, std::size_t> trim(std::string_view text, std::size_t start, std::size_t end) {
  start = std::min(text.find_first_not_of(blanks, start), end);
  while (end > start && blanks.find(text[end - 1]) != std::string_view::npos) --end;
  return {start, end - start};
}

}  // namespace

SourceLine::SourceLine(const base::Source& source, std::int32_t file, std::int32_t line)
    : file_(file), line_(line) {
  const std::string text = source.place({.file = file, .line = line}).text;
  const auto [start, length] = trim(text, 0, find_comment(text));
  indent_ = text.substr(0, start);
  code_ = text.substr(start, length);
  comment_ = text.substr(start + length);
}

bool SourceLine::starts_with(std::string_view keyword) const {
  return find_word(in_capitals(code_), in_capitals(keyword)) == 0;
}

bool SourceLine::mentions(std::string_view name) const { return find_word(code_, name) != std::string::npos; }

bool SourceLine::replace_word(std::string_view keyword, std::string_view with) {
  bool found = false;
  std::size_t at = 0;
  while ((at = find_word(in_capitals(code_), in_capitals(keyword), at)) != std::string::npos) {
    code_.replace(at, keyword.size(), with);
    at += with.size();
    found = true;
  }
  return found;
}

bool SourceLine::replace_part(std::string_view part, std::string_view with) {
  const std::size_t at = in_capitals(code_).find(in_capitals(part));
  if (at == std::string::npos) return false;
  code_.replace(at, part.size(), with);
  return true;
}

std::optional<std::pair<std::size_t, std::size_t>> SourceLine::find_field(std::size_t n) const {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at <= code_.size(); ++at) {
    const char c = at == code_.size() ? '=' : code_[at];
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    if (depth != 0 || (c != ',' && c != '=')) continue;
    if (n-- == 0) return trim(code_, start, at);
    if (c == '=') break;
    start = at + 1;
  }
  return std::nullopt;
}

std::string SourceLine::field(std::size_t n) const {
  const auto found = find_field(n);
  return found ? code_.substr(found->first, found->second) : "";
}

bool SourceLine::set_field(std::size_t n, std::string_view text) {
  const auto found = find_field(n);
  if (found) code_.replace(found->first, found->second, text);
  return found.has_value();
}

bool set_constant(const isa::Program& program, std::string_view name, std::int64_t value, Change& change) {
  const auto constant = std::ranges::find(program.constants, name, &isa::Constant::name);
  if (constant == program.constants.end()) return false;
  if (constant->is_argument) {
    change.arguments[constant->name] = value;
    return true;
  }
  for (std::int32_t file = 0; file < std::ssize(program.source.files); ++file) {
    for (std::int32_t number = 1; number <= program.source.files[file].line_count(); ++number) {
      SourceLine line(program.source, file, number);
      const std::string head = line.field(0);
      if (!line.starts_with(".const") || head.substr(head.find_last_of(blanks) + 1) != name) continue;
      line.set_code(head + " = " + std::to_string(value));
      change.edits.push_back(line.edit());
      return true;
    }
  }
  return false;
}

}  // namespace vcop::profile
