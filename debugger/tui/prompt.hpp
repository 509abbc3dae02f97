// Editing the command line.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "debugger/tui/key.hpp"

namespace vcop::debugger {

/// The line being typed, with readline's basic keys, and the lines typed before.
class Prompt {
 public:
  /// Keys that do not edit are ignored.
  void press(Key pressed);
  /// Gives the line, remembers it, and starts a new one.
  std::string accept();
  /// Replaces what lies from a byte to the cursor.
  void replace(std::size_t start, const std::string& word);

  bool empty() const { return text_.empty(); }
  const std::string& text() const { return text_; }
  std::string_view before_cursor() const { return std::string_view(text_).substr(0, cursor_); }

 private:
  std::size_t word_before() const;
  void recall(std::size_t entry);

  std::string text_;        ///< in UTF-8
  std::size_t cursor_ = 0;  ///< in bytes
  /// The last entry holds the new line while an old one is shown.
  std::vector<std::string> history_{""};
  std::size_t entry_ = 0;
};

}  // namespace vcop::debugger
