// Syntax colouring for the source pane.
#pragma once

#include <string_view>

#include "asm/scanner.hpp"
#include "debugger/commands/styled_line.hpp"

namespace vcop::debugger {

StyledLine highlight_assembly(std::string_view line);

/// A comment of C may span lines, so this reads its file from the start.
class KernelHighlighter {
 public:
  explicit KernelHighlighter(std::string_view file)
      : rest_(file), token_{assembler::Token::Kind::Blanks, file.substr(0, 0)} {}

  /// `line` is a part of the file that comes after the part of the call before.
  StyledLine highlight(std::string_view line);

 private:
  void advance();

  std::string_view rest_;
  assembler::Token token_;
  Tone tone_ = Tone::Plain;  ///< of the token
};

}  // namespace vcop::debugger
