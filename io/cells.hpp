// Splits text into lines, and a line of a table into cells, whatever the cells hold.
#pragma once

#include <cstddef>
#include <cstdint>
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

/// How much a cell looks like what a spreadsheet writes, in any language, for a formula that failed.
enum class FormulaError : std::uint8_t {
  No,
  Maybe,  ///< it could also start a comment: #NV, #N/D, ###, #Error, #Num!
  Surely  ///< #N/A, #DIV/0!, #NAME?, #WERT!
};
FormulaError as_formula_error(std::string_view cell);

/// A run of blanks is one separator. An empty cell is `""`, or nothing before a comma or a semicolon.
class Cells {
 public:
  enum class Comments : std::uint8_t { Skip, AreCells };

  explicit Cells(std::string_view line, Comments comments = Comments::Skip)
      : line_(line), rest_(line), comments_(comments) {}

  std::optional<Cell> next();
  /// The counts of separators so far, which at the end are the whole line's.
  std::size_t commas() const { return next_.commas; }
  std::size_t tabs() const { return next_.tabs; }
  /// Where the comment starts, once next() has met it; or else the length of the line.
  std::size_t comment_offset() const { return comment_offset_; }

 private:
  boost::escaped_list_separator<char> quoted_{"", ",; \t", "\""};
  boost::escaped_list_separator<char> bare_{"", ",; \t", ""};  ///< in which `5"` is a word
  std::string token_;
  std::string_view line_;
  std::string_view rest_;
  Comments comments_;
  std::size_t comment_offset_ = line_.size();
  Cell next_;
  bool field_is_empty_ = true;
};

}  // namespace vcop::io
