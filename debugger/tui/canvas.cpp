#include "debugger/tui/canvas.hpp"

#include <algorithm>

namespace vcop::debugger {

Rect Rect::take_top(int rows) {
  rows = std::clamp(rows, 0, height);
  top += rows;
  height -= rows;
  return {left, top - rows, width, rows};
}

Rect Rect::take_bottom(int rows) {
  rows = std::clamp(rows, 0, height);
  height -= rows;
  return {left, top + height, width, rows};
}

Rect Rect::take_right(int columns) {
  columns = std::clamp(columns, 0, width);
  width -= columns;
  return {left + width, top, columns, height};
}

void Canvas::put(int row, int column, ScreenCell cell) {
  if (glyph(row, column) != U'\xFFFF') cells_[row * size_.width + column] = cell;
}

void Canvas::write(Rect area, const StyledLines& lines) {
  for (int row = 0; row < area.height; ++row) {
    StyledLine line = row < std::ssize(lines) ? lines[row] : StyledLine();
    line.clip(area.width).pad(area.width);
    for (int column = 0; column < area.width; ++column) {
      put(area.top + row, area.left + column, line.cells()[column]);
    }
  }
}

void Canvas::divide(Rect column) {
  for (int row = column.top; row < column.top + column.height; ++row) {
    const bool from_left = glyph(row, column.left - 1) == U'─';
    const bool from_right = glyph(row, column.left + 1) == U'─';
    const char32_t crossing = row == column.top ? U'┬' : U'┼';
    put(row, column.left,
        {from_left && from_right ? crossing
         : from_left             ? U'┤'
         : from_right            ? U'├'
                                 : U'│',
         Tone::Rule});
  }
  if (glyph(column.top + column.height, column.left) == U'─') {
    put(column.top + column.height, column.left, {U'┴', Tone::Rule});
  }
}

std::string Canvas::text(bool ascii) const {
  std::string text;
  for (int row = 0; row < size_.height; ++row) {
    StyledLine line;
    for (int column = 0; column < size_.width; ++column) line.repeat(at(row, column).glyph, 1);
    text += line.text(ascii) + '\n';
  }
  return text;
}

/// The glyph in a cell; outside the canvas, U+FFFF, which is not a character.
char32_t Canvas::glyph(int row, int column) const {
  const bool inside = row >= 0 && row < size_.height && column >= 0 && column < size_.width;
  return inside ? at(row, column).glyph : U'\xFFFF';
}

}  // namespace vcop::debugger
