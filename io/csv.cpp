// Tables of integers as text. Where a file could be read in two ways, it is refused.

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/number.hpp"
#include "io/rows.hpp"

namespace vcop::io {
namespace {

bool is_numeric(const Cell& cell) { return parse_number(cell.text).status != Number::Status::Malformed; }

/// Whether a digit comes first, or after only punctuation and what a word processor puts before a number.
bool starts_as_number(std::string_view text) {
  static constexpr std::array<std::string_view, 8> marks{"\u00A0", "\u200B", "\u2013", "\u2212",
                                                         "\u3000", "\uFEFF", "\uFF0D", "\xA0"};
  while (!text.empty()) {
    if (std::isdigit(base::as_bytes(text)[0]) != 0 ||
        (text.substr(0, 3) >= "\uFF10" && text.substr(0, 3) <= "\uFF19"))
      return true;
    const auto* mark =
        std::ranges::find_if(marks, [text](std::string_view one) { return text.starts_with(one); });
    if (mark == marks.end() && (base::as_bytes(text)[0] >= 0x80 || std::isalpha(text[0]) != 0)) return false;
    text.remove_prefix(mark != marks.end() ? mark->size() : 1);
  }
  return false;
}

/// Whether a cell is text, and not a number that is mistyped or missing.
bool is_word(const Cell& cell) {
  static constexpr std::array<std::string_view, 7> missing{"nan",  "inf",  "na",   "n/a",
                                                           "null", "true", "false"};
  const auto is_spelled = [&cell](std::string_view word) {
    return std::ranges::equal(cell.text, word, {}, [](unsigned char c) { return std::tolower(c); });
  };
  if (cell.text.empty() || cell.text[0] == '#' || std::ranges::any_of(missing, is_spelled)) return false;
  return !starts_as_number(cell.text);
}

/// A title such as "8x8 test pattern" does not start with a word, but it has no number.
bool is_heading(const std::vector<Cell>& cells) {
  const auto numbers = std::ranges::count_if(cells, is_numeric);
  if (numbers == 0) return std::ranges::any_of(cells, is_word);
  const bool mostly_numbers = numbers * 3 > std::ssize(cells) * 2;
  return !mostly_numbers &&
         is_word(*std::ranges::find_if(cells, [](const Cell& cell) { return !cell.text.empty(); }));
}

std::string_view separator_name(char separator) {
  return separator == ',' ? "commas" : separator == ';' ? "semicolons" : "blanks";
}

/// Walks the values of a table, and checks them on the way.
class TableReader {
 public:
  TableReader(std::string_view text, const std::string& path) : rows_(text), path_(path) {}

  /// Returns [rows, columns].
  template <typename Visit>
  base::Shape read(const Visit& visit) {
    if (!skip_headings()) return {0, 0};
    const int first_line = rows_.line();
    const std::size_t columns = rows_.cells().size();
    std::int64_t count = 0;
    do {
      for (const Cell& cell : rows_.cells()) visit(value_of(cell));
      require_one_separator();
      if (rows_.cells().size() != columns) {
        reject_data({path_, rows_.line(), 1},
                    fmt::format("this row's length is {}, but that of line {} is {}", rows_.cells().size(),
                                first_line, columns),
                    {"rows must be of one length; a flat list is one row, or one column"});
      }
      ++count;
    } while (rows_.next());
    return {count, static_cast<std::int64_t>(columns)};
  }

 private:
  /// Moves to the first row of values, if there is one.
  bool skip_headings() {
    std::vector<Cell> heading;
    int heading_line = 0;
    while (rows_.next()) {
      if (!is_heading(rows_.cells())) {
        if (!heading.empty()) require_true_heading(heading, heading_line);
        return true;
      }
      heading = rows_.cells();
      heading_line = rows_.line();
    }
    if (heading.empty()) return false;
    reject_data({path_, heading_line, 1}, "the file has text, but no row of numbers");
  }

  /// A heading that is as wide as the table may be a row with a slip in it, or may head a column of labels.
  void require_true_heading(const std::vector<Cell>& heading, int line) const {
    if (heading.size() > rows_.cells().size() && heading.size() == rows_.width()) {
      reject_data({path_, rows_.line(), 1},
                  fmt::format("a value is missing under the heading '{}'",
                              base::printable(heading.back().text.substr(0, 40))),
                  {"fill the column, or remove its heading"});
    }
    if (heading.size() != rows_.cells().size() || heading.size() < 2) return;
    if (heading.front().text.empty() && !rows_.cells().front().text.empty()) {
      reject_data({path_, line, 1}, "the first column has no heading, so it may hold row numbers",
                  {"remove it (in pandas: to_csv(path, index=False, header=False)), or give it a heading"});
    }
    if (heading[1].separator == rows_.cells()[1].separator && std::ranges::any_of(heading, is_numeric)) {
      reject_data({path_, line, 1}, "this row mixes text and numbers, so it may be a heading or values",
                  {"start it with # if it is a heading"});
    }
  }

  void require_one_separator() const {
    const std::vector<Cell>& cells = rows_.cells();
    for (std::size_t index = 2; index < cells.size(); ++index) {
      if (cells[index].separator == cells[1].separator) continue;
      reject_data({path_, rows_.line(), cells[index].column},
                  fmt::format("this row is separated by both {} and {}", separator_name(cells[1].separator),
                              separator_name(cells[index].separator)),
                  {"use one separator, and write numbers without decimal commas or digit groups"});
    }
  }

  std::int64_t value_of(const Cell& cell) const {
    const Number number = parse_number(cell.text);
    if (number.status != Number::Status::Integer) reject_cell(cell, number.status);
    return number.value;
  }

  [[noreturn]] void reject_cell(const Cell& cell, Number::Status status) const {
    const base::Place place{path_, rows_.line(), cell.column};
    const std::string shown = base::printable(cell.text.substr(0, 40));
    if (cell.text.empty()) {
      reject_data(place, "a value is missing here", {"write 0 if that is what it means"});
    }
    if (status == Number::Status::TooLarge) {
      throw base::Error("value-range", place, fmt::format("the value {} fits no buffer", shown));
    }
    if (status == Number::Status::Fraction) {
      reject_data(place, fmt::format("{} is not a whole number", shown),
                  {"VCOP computes with integers, so scale and round the values first"});
    }
    const bool ascii = std::ranges::all_of(cell.text, [](unsigned char c) { return c < 0x80; });
    reject_data(
        place, fmt::format("'{}' is not a number", shown),
        {ascii ? "write integers as 1234, -5 or 0x1F, and start a line of text with #"
               : "it has a character that is not ASCII, such as a no-break space or a full-width comma"});
  }

  Rows rows_;
  const std::string& path_;
};

base::ElementType narrowest_type(ValueRange range) {
  using enum base::ElementType;
  for (const base::ElementType type : {U8, S8, U16, S16, U32, S32}) {
    if (range.least >= min_of(type) && range.most <= max_of(type)) return type;
  }
  return S64;
}

}  // namespace

Array read_csv(FileBytes bytes, const std::string& path) {
  const std::string text = base::decode_text(std::exchange(bytes, {}), path);
  if (text.find('\0') != std::string::npos) {
    reject_data({path}, "this is not a text file: it holds a zero byte",
                {"export a spreadsheet as CSV; save UTF-16 with its byte-order mark; give raw bytes the "
                 "extension .bin"});
  }
  // The first pass finds the shape and the type, so that the array is no larger than it has to be.
  ValueRange range;
  const base::Shape shape =
      TableReader(text, path).read([&range](std::int64_t value) { range.include(value); });
  const base::ElementType type = narrowest_type(range);
  Array array(type, shape, FileBytes(decoded_size(type, shape, path)));
  std::size_t index = 0;
  TableReader(text, path).read([&](std::int64_t value) { array.set(index++, value); });
  return array;
}

void write_csv(const Array& array, const std::string& /*path*/, const Sink& sink) {
  for (std::size_t index = 0; index < array.size(); ++index) {
    const bool ends_row = array.shape().empty() || (index + 1) % array.shape().back() == 0;
    sink(std::to_string(array.get(index)) + (ends_row ? '\n' : ','));
  }
}

}  // namespace vcop::io
