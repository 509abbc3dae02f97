// Small operations on the words of a source, and of messages.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vcop::base {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool starts_name(char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool continues_name(char c) { return starts_name(c) || is_digit(c); }
constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string upper(std::string_view word);
/// These two ignore letter case.
bool same_word(std::string_view a, std::string_view b);
bool has_suffix(std::string_view text, std::string_view suffix);
/// Letters, digits and underscores, and not a digit first.
bool is_identifier(std::string_view text);
/// A path without its folders.
inline std::string file_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }
std::string_view trimmed(std::string_view text);
/// The name or directive at the start of a text, after any blanks.
std::string_view first_word(std::string_view text);

/// In quotes, on one line, and cut short if it is long.
std::string quote(std::string_view text);
/// "a, b or c", where `conjunction` is "or".
std::string listed(std::span<const std::string> words, std::string_view conjunction = "and");
/// "1,234,567"
std::string grouped(std::int64_t number);

/// Figures in a report are grouped. A number that the user may type back into a source is not.
enum class Digits : std::uint8_t { Plain, Grouped };

/// "1 operand", "2 operands"
std::string counted(std::int64_t count, std::string_view noun, Digits digits = Digits::Plain);
/// A column of a table, as strings.
template <class Rows, class Projection>
std::vector<std::string> names_in(const Rows& rows, Projection projection) {
  std::vector<std::string> names;
  names.reserve(std::size(rows));
  for (const auto& row : rows) names.emplace_back(std::invoke(projection, row));
  return names;
}
/// The candidate that `word` most likely misspells, if any is close. Letter case is ignored.
std::optional<std::string> closest_word(std::string_view word, std::span<const std::string> candidates);

/// "; did you mean X?", or nothing if there is no such word.
std::string did_you_mean(const std::optional<std::string>& word);

/// The same for the closest of the candidates.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

}  // namespace vcop::base
