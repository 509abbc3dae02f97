// C's first phases of translation: lines are joined and comments removed, before the preprocessor proper.
//
// Wave could do this itself, but not for files as people save them. It stops at odd bytes and lone quotes
// even in skipped lines, does not join at a backslash and a blank, and passes on the words after `#endif`. So
// it is given plain ASCII in which each logical line is one line, and a map leads back to the file.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace vcop::kernelc {

/// Takes the place of each byte that cannot be part of a token.
inline constexpr char stray_byte = '@';

/// Takes the place of the condition of each `#if` and `#elif`. No file can spell it, as `$` is a stray byte.
inline constexpr std::string_view condition_macro = "$if";

struct Directive {
  std::string name;      ///< "include"
  std::string argument;  ///< the rest of the line as it was written, without comments or outer blanks
  base::Span span;
};

class LogicalLines {
 public:
  /// `origin` gives the file and the expansion of every span. Throws base::Error for a comment or a
  /// conditional that is not closed.
  LogicalLines(std::string_view file, base::Span origin);

  /// A logical line keeps the number of its first line.
  const std::string& text() const { return text_; }
  /// About how many tokens the text has, blanks included.
  std::int64_t token_count() const { return token_count_; }
  /// Where a stretch of text() came from.
  base::Span locate(int line, int column, int length) const;
  /// The directive on a line of text(), or null.
  const Directive* directive(int line) const;

 private:
  class Cursor;

  /// From this place in text() on, characters follow one another as they do from a place in the file.
  struct Anchor {
    int line;
    int column;
    int file_line;
    int file_column;
  };

  void read_line(Cursor& cursor);
  void read_literal(Cursor& cursor);
  void skip_block_comment(Cursor& cursor) const;
  void append(const Cursor& from, char clean);
  void tidy_directive(std::size_t hash);
  void match_conditional(const Directive& directive);
  void end_line(int next_line);

  base::Span origin_;
  std::string text_;
  std::int64_t token_count_ = 0;
  std::vector<Anchor> anchors_;
  std::map<int, Directive> directives_;

  int line_number_ = 1;
  std::string line_;     ///< the logical line so far, as Wave will see it
  std::string written_;  ///< the same characters, as they are in the file
  std::vector<const Directive*> open_conditionals_;
};

}  // namespace vcop::kernelc
