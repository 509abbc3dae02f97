// What a line of a table looks like, which tells titles and headings from values.
#pragma once

#include <cstddef>
#include <string_view>

#include "io/cells.hpp"

namespace vcop::io {

struct RowSummary {
  TextLine line;
  char separator = ' ';          ///< ',' for commas or semicolons, or else '\t' if the line has a tab
  std::size_t cells = 0;         ///< up to the last that is not empty
  std::size_t numbers = 0;       ///< cells that are numbers, whole or not
  std::size_t words = 0;         ///< cells that are text, and not a number that is mistyped or missing
  std::size_t near_numbers = 0;  ///< cells such as `ff` and `l2`, which could be either
  std::size_t fields = 0;        ///< what `separator` alone cuts the line into, with the empty ones
  std::size_t full_fields = 0;
  bool starts_with_word = false;
  bool starts_with_empty_field = false;
  std::string_view last_cell;

  explicit RowSummary(TextLine text_line);

  /// Text with no number, or that starts with a word and is not mostly numbers, as "Run 7" does.
  bool is_heading() const { return numbers == 0 ? words > 0 : starts_with_word && numbers * 3 <= cells * 2; }
};

/// How many cells a comment would be, if it is numbers and a spreadsheet's errors, as `#NV;3;4` is. Else 0.
std::size_t cells_hidden_by(std::string_view comment);

}  // namespace vcop::io
