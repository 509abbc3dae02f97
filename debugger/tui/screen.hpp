// The full-screen interface, apart from any terminal.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "debugger/commands/debugger.hpp"
#include "debugger/tui/canvas.hpp"
#include "debugger/tui/prompt.hpp"

namespace vcop::debugger {

/// The whole screen, as keys in and a canvas out: a title bar, the panes, the output of commands, the command
/// line and a line of hints. Output that is too long for its rows covers the panes until the next command.
class Screen : private Console {
 public:
  /// `poll` is Console::interrupted().
  Screen(Host host, Target target, std::function<bool(const State&)> poll = {});

  Debugger& debugger() { return debugger_; }
  bool has_quit() const { return debugger_.has_quit(); }

  void press(Key pressed);
  Canvas draw(Size size, Palette palette);

 private:
  void say(const StyledLine& line) override;
  bool shows_panes() const override { return true; }
  bool interrupted(const State& state) override { return poll_ && poll_(state); }

  void run(const std::string& command);
  void enter();
  void complete_word();
  bool press_anywhere(Key pressed);
  bool press_on_empty_line(Key pressed);
  void next_tab(int direction);
  void next_buffer();
  void toggle_breakpoint();
  void page(int direction);
  void move_cursor(int lines);
  void fold_output();

  StyledLines output_rows(std::size_t lines, int width) const;
  void draw_output(Canvas& canvas, Rect usual);
  void draw_prompt(Canvas& canvas, Rect row) const;

  std::function<bool(const State&)> poll_;
  std::deque<StyledLine> output_;
  std::size_t fresh_ = 0;  ///< the last lines of the output, which must all be in view
  int scroll_ = 0;         ///< how many rows of those lie above the screen
  int page_rows_ = 0;      ///< while they do not all fit; else 0
  Size panes_size_;
  Prompt prompt_;
  Debugger debugger_;
};

}  // namespace vcop::debugger
