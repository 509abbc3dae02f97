// A screenful of text, before any terminal shows it.
#pragma once

#include <string>
#include <vector>

#include "debugger/commands/panes/panes.hpp"
#include "debugger/commands/styled_line.hpp"

namespace vcop::debugger {

struct Rect {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  /// Each cuts a piece off the rectangle, and returns the piece.
  Rect take_top(int rows);
  Rect take_bottom(int rows);
  Rect take_right(int columns);
};

/// The cells of a screen. Whatever falls outside is dropped.
class Canvas {
 public:
  explicit Canvas(Size size) : size_(size), cells_(static_cast<std::size_t>(size.width) * size.height) {}

  Size size() const { return size_; }
  Rect whole() const { return {0, 0, size_.width, size_.height}; }
  const ScreenCell& at(int row, int column) const { return cells_[row * size_.width + column]; }

  void put(int row, int column, ScreenCell cell);
  /// Fills the area with the lines, clipped, and blanks the rest of it.
  void write(Rect area, const StyledLines& lines);
  /// Draws a rule down a column, and joins it to the rules that it meets.
  void divide(Rect column);

  /// A line of text for each row.
  std::string text(bool ascii = false) const;

  int cursor_column = 0;
  int cursor_row = 0;

 private:
  char32_t glyph(int row, int column) const;

  Size size_;
  std::vector<ScreenCell> cells_;
};

}  // namespace vcop::debugger
