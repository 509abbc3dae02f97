// Splits text into lines, and a line of a table into cells, whatever the cells hold.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <boost/token_functions.hpp>

namespace vcop::io {

struct TextLine {
  std::string_view text;  ///< without its LF, CRLF or CR
  int number = 0;
};

class TextLines {
 public:
  explicit TextLines(std::string_view text) : rest_(text) {}
  std::optional<TextLine> next();

 private:
  std::string_view rest_;
  int number_ = 0;
};

struct Cell {
  std::string_view text;  ///< without its quotes
  int column = 0;
  char separator = ' ';    ///< the one before it: ',', ';', or ' ' for any blanks
  std::size_t commas = 0;  ///< the commas and semicolons before it in the line
  std::size_t tabs = 0;    ///< the tabs before it in the line
};

/// A run of blanks is one separator. An empty cell is `""`, or nothing before a comma or a semicolon.
class Cells {
 public:
  explicit Cells(std::string_view line) : line_(line), rest_(line) {}

  std::optional<Cell> next();
  /// The counts of separators so far, which at the end are the whole line's.
  std::size_t commas() const { return next_.commas; }
  std::size_t tabs() const { return next_.tabs; }

 private:
  boost::escaped_list_separator<char> tokenizer_{"", ",; \t", "\""};
  std::string token_;
  std::string_view line_;
  std::string_view rest_;
  Cell next_;
  bool field_is_empty_ = true;
};

}  // namespace vcop::io
