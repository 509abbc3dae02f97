#pragma once

// Splits the text of a .csv or .txt file into rows of cells, whatever the cells hold.

#include <cstddef>
#include <string_view>
#include <vector>

namespace vcop::io {

struct Cell {
  std::string_view text;  ///< without its quotes and the blanks around it
  int column = 0;
  char separator = 0;  ///< the one before it: ',', ';', ' ' for any blanks, or 0 in the first cell
};

/// Comments, empty rows and empty cells at the end of a row are left out.
class Rows {
 public:
  explicit Rows(std::string_view text) : text_(text) {}

  /// Moves to the next row. False at the end of the text.
  bool next();
  int line() const { return line_; }
  const std::vector<Cell>& cells() const { return cells_; }
  /// The row's cells, with the empty ones at its end.
  std::size_t width() const { return width_; }

 private:
  void split_line();
  std::string_view take_cell();
  void skip_blanks();
  bool at_blank() const;
  bool at_line_end() const;
  bool at_comment() const;

  std::string_view text_;
  std::size_t at_ = 0;
  int line_ = 0;
  std::size_t width_ = 0;
  std::vector<Cell> cells_;
};

}  // namespace vcop::io
