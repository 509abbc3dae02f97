#include "io/cells.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vcop::io {
namespace {

std::size_t comment_start(std::string_view token) {
  if (token.starts_with('"')) {
    const std::size_t close = token.find('"', 1);
    if (close == std::string_view::npos) return close;
    return std::min(token.find('#', close), token.find("//", close));
  }
  const std::size_t hash = token.find('#');
  // Microsoft's C library prints infinity as 1.#INF.
  const bool is_value =
      hash != std::string_view::npos &&
      (as_formula_error(token.substr(hash)) == FormulaError::Surely || (hash > 0 && token[hash - 1] == '.'));
  return std::min(is_value ? std::string_view::npos : hash, token.find("//"));
}

std::string_view unquoted(std::string_view token) {
  const bool is_quoted = token.size() >= 2 && token.front() == '"' && token.back() == '"';
  return is_quoted ? base::trimmed(token.substr(1, token.size() - 2)) : token;
}

}  // namespace

FormulaError as_formula_error(std::string_view cell) {
  if (cell.size() < 2 || cell[0] != '#') return FormulaError::No;
  const bool in_capitals = base::upper(cell) == cell;
  const bool exclaims = cell.size() > 3 && (cell.back() == '!' || cell.back() == '?');
  if (cell.starts_with("#N/A") || (in_capitals && exclaims)) return FormulaError::Surely;
  const bool is_too_narrow = cell.find_first_not_of('#') == std::string_view::npos;
  const bool starts_with_capital = (cell[1] >= 'A' && cell[1] <= 'Z') || base::as_bytes(cell)[1] >= 0x80;
  return is_too_narrow || (starts_with_capital && (in_capitals || exclaims || cell == "#Error"))
             ? FormulaError::Maybe
             : FormulaError::No;
}

std::optional<TextLine> TextLines::next() {
  if (rest_.empty()) return std::nullopt;
  const auto* end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view text(rest_.begin(), end);
  rest_.remove_prefix(text.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
  return TextLine{text, ++number_};
}

std::optional<Cell> Cells::next() {
  while (!rest_.empty()) {
    const char* end = rest_.data();
    (rest_.front() == '"' ? quoted_ : bare_)(end, rest_.data() + rest_.size(), token_);
    std::string_view token = rest_.substr(0, static_cast<std::size_t>(end - rest_.data()));
    Cell cell = next_;
    cell.column = static_cast<int>(token.data() - line_.data()) + 1;
    rest_.remove_prefix(token.size());

    char separator = 0;
    if (std::string_view(",; \t").find(token.back()) != std::string_view::npos) {
      separator = token.back();
      token.remove_suffix(1);
    }
    if (const std::size_t comment = comment_start(token);
        comment != std::string_view::npos && comments_ == Comments::Skip) {
      comment_offset_ = static_cast<std::size_t>(cell.column - 1) + comment;
      token = token.substr(0, comment);
      rest_ = {};
      separator = 0;
    }
    const bool ends_field = separator == ',' || separator == ';';
    const bool is_cell = !token.empty() || (ends_field && field_is_empty_);
    if (is_cell) next_.separator = ' ';
    if (ends_field) next_.separator = separator;
    next_.commas += ends_field ? 1 : 0;
    next_.tabs += separator == '\t' ? 1 : 0;
    field_is_empty_ = ends_field || (field_is_empty_ && !is_cell);
    cell.text = unquoted(token);
    if (is_cell) return cell;
  }
  return std::nullopt;
}

}  // namespace vcop::io
