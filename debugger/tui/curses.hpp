// A real terminal, through ncurses.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "debugger/tui/canvas.hpp"
#include "debugger/tui/key.hpp"

namespace vcop::debugger {

/// The terminal, for as long as this lives. Only its source file includes ncurses, whose macros take common
/// names.
class Curses {
 public:
  /// Why ncurses cannot draw on the terminal; empty if it can.
  static std::string unusable_reason();
  /// Gives the terminal back at once. It is for a signal that is about to end the process.
  static void abandon();

  Curses();
  Curses(const Curses&) = delete;
  Curses& operator=(const Curses&) = delete;
  ~Curses();

  Size size() const;
  Palette palette() const { return palette_; }
  void show(const Canvas& canvas) const;
  /// Returns no key after a resize, a signal or the timeout.
  std::optional<Key> read_key(int milliseconds) const;

 private:
  void draw_cell(int row, int column, const ScreenCell& cell) const;

  bool unicode_ = false;
  bool coloured_ = false;
  Palette palette_ = Palette::Ascii;
};

}  // namespace vcop::debugger
