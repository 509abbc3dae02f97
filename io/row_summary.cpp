#include "io/row_summary.hpp"

#include <algorithm>
#include <array>

#include <unicode/uchar.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "io/number.hpp"

namespace vcop::io {
namespace {

/// Whether a letter comes before any digit, in any script. A byte that is not UTF-8 counts as a letter.
bool is_word(std::string_view text) {
  static constexpr std::array<std::string_view, 7> missing{"nan",  "inf",  "na",   "n/a",
                                                           "null", "true", "false"};
  const auto is_spelled = [text](std::string_view word) { return base::same_word(text, word); };
  if (text.starts_with('#') || std::ranges::any_of(missing, is_spelled)) return false;
  for (const char32_t character : base::to_utf32(text.substr(0, 100))) {
    if (u_isdigit(static_cast<UChar32>(character))) return false;
    if (u_isalpha(static_cast<UChar32>(character)) || character == U'\uFFFD') return true;
  }
  return true;
}

bool is_near_number(std::string_view text, bool is_alone) {
  const auto has_only = [text](std::string_view set) { return text.find_first_not_of(set) == text.npos; };
  const bool is_half_digits = 2 * std::ranges::count_if(text, base::is_digit) >= std::ssize(text);
  return (text.size() > 1 && has_only("0123456789abcdefABCDEF")) || has_only("0123456789lIoO") ||
         (is_alone && is_half_digits) || text == "-" || text == "?" || base::same_word(text, "none");
}

}  // namespace

RowSummary::RowSummary(TextLine text_line) : line(text_line) {
  Cells whole(line.text);
  std::size_t all = 0;
  while (const std::optional<Cell> cell = whole.next()) {
    ++all;
    if (!cell->text.empty()) cells = all;
  }
  separator = whole.commas() > 0 ? ',' : whole.tabs() > 0 ? '\t' : ' ';
  fields = separator == ',' ? whole.commas() + 1 : separator == '\t' ? whole.tabs() + 1 : all;

  Cells each(line.text);
  std::size_t last_field = 0;
  for (std::size_t index = 0; const std::optional<Cell> cell = each.next(); ++index) {
    if (cell->text.empty()) continue;
    const std::size_t field = separator == ',' ? cell->commas : separator == '\t' ? cell->tabs : index;
    const bool is_number = parse_number(cell->text).status != Number::Status::Malformed;
    const bool is_text = !is_number && is_word(cell->text);
    if (full_fields == 0) {
      starts_with_word = is_text;
      starts_with_empty_field = field > 0;
    }
    full_fields += full_fields == 0 || field != last_field ? 1 : 0;
    numbers += is_number ? 1 : 0;
    words += is_text ? 1 : 0;
    near_numbers += !is_number && is_near_number(cell->text, cells == 1) ? 1 : 0;
    last_field = field;
    last_cell = cell->text;
  }
}

std::size_t cells_hidden_by(std::string_view comment) {
  if (!comment.starts_with('#')) return 0;
  Cells cells(comment, Cells::Comments::AreCells);
  std::size_t count = 0;
  while (const std::optional<Cell> cell = cells.next()) {
    if (cell->text.empty()) continue;
    const bool is_number = parse_number(cell->text).status != Number::Status::Malformed;
    if (!is_number && as_formula_error(cell->text) == FormulaError::No) return 0;
    ++count;
  }
  return count;
}

}  // namespace vcop::io
