// Tables of integers as text. Where a file could be read in two ways, it is refused.

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>
#include <strings.h>

#include "io/formats.hpp"
#include "io/number.hpp"
#include "io/rows.hpp"
#include "io/text.hpp"

namespace vcop::io {
namespace {

bool is_numeric(const Cell& cell) { return parse_number(cell.text).status != Number::Status::Malformed; }

/// Whether a cell is text, and not a number that is mistyped or missing.
bool is_word(const Cell& cell) {
  static constexpr std::array<std::string_view, 7> missing{"nan",  "inf",  "na",   "n/a",
                                                           "null", "true", "false"};
  const auto is_spelled = [&cell](std::string_view word) {
    return cell.text.size() == word.size() && ::strncasecmp(cell.text.data(), word.data(), word.size()) == 0;
  };
  if (cell.text.empty() || cell.text[0] == '#' || std::ranges::any_of(missing, is_spelled)) return false;
  // What comes before the first digit or letter may be a sign, a bracket or a stray quote.
  const auto* first = std::ranges::find_if(cell.text, [](unsigned char c) { return std::isalnum(c) != 0; });
  return first == cell.text.end() || std::isalpha(static_cast<unsigned char>(*first)) != 0 ||
         first - cell.text.begin() > 3;
}

bool starts_with_word(const std::vector<Cell>& cells) {
  return is_word(*std::ranges::find_if(cells, [](const Cell& cell) { return !cell.text.empty(); }));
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
  Shape read(const Visit& visit) {
    if (!skip_headings()) return {0, 0};
    const int first_line = rows_.line();
    const std::size_t columns = rows_.cells().size();
    std::int64_t count = 0;
    do {
      for (const Cell& cell : rows_.cells()) visit(value_of(cell));
      require_one_separator();
      if (rows_.cells().size() != columns) {
        reject_data({path_, rows_.line(), 1},
                    fmt::format("this row has {} values, but the one on line {} has {}", rows_.cells().size(),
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
      if (!starts_with_word(rows_.cells())) {
        if (!heading.empty()) require_true_heading(heading, heading_line);
        return true;
      }
      if (is_mostly_numbers(rows_.cells())) return true;
      heading = rows_.cells();
      heading_line = rows_.line();
    }
    if (heading.empty()) return false;
    reject_data({path_, heading_line, 1}, "the file has text, but no row of numbers");
  }

  static bool is_mostly_numbers(const std::vector<Cell>& cells) {
    return std::ranges::count_if(cells, is_numeric) * 3 > std::ssize(cells) * 2;
  }

  /// A heading that is as wide as the table may be a row with a slip in it, or may head a column of labels.
  void require_true_heading(const std::vector<Cell>& heading, int line) const {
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
    const Place place{path_, rows_.line(), cell.column};
    const std::string shown = printable(cell.text.substr(0, 40));
    if (cell.text.empty())
      reject_data(place, "a value is missing here", {"write 0 if that is what it means"});
    if (status == Number::Status::TooLarge) {
      throw Error("value-range", place, fmt::format("the value {} fits no buffer", shown));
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

ElementType narrowest_type(std::int64_t least, std::int64_t most) {
  using enum ElementType;
  for (const ElementType type : {U8, S8, U16, S16, U32, S32}) {
    if (least >= min_value(type) && most <= max_value(type)) return type;
  }
  return S64;
}

}  // namespace

Array read_csv(FileBytes bytes, const std::string& path) {
  const std::string text = decode_text(std::exchange(bytes, {}), path);
  if (text.find('\0') != std::string::npos) {
    reject_data({path}, "this is not a text file: it holds a zero byte",
                {"export a spreadsheet as CSV; give raw bytes the extension .bin"});
  }
  // The first pass finds the shape and the type, so that the array is no larger than it has to be.
  std::int64_t least = 0;
  std::int64_t most = 0;
  const Shape shape = TableReader(text, path).read([&](std::int64_t value) {
    least = std::min(least, value);
    most = std::max(most, value);
  });
  const ElementType type = narrowest_type(least, most);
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
