// Tables of integers as text.
//
// The table starts at the first line that is not a title or a heading. From there on, every cell is a whole
// number and every row is of one length, but for the last line of a list that wraps. Whatever is skipped and
// might have been values gets a warning, and what could be read in two ways is refused.

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include <boost/container_hash/hash.hpp>
#include <fmt/format.h>

#include "base/text.hpp"
#include "base/warning.hpp"
#include "base/words.hpp"
#include "io/formats.hpp"
#include "io/number.hpp"
#include "io/row_summary.hpp"

namespace vcop::io {
namespace {

constexpr std::size_t max_table_warnings = 10;

std::string_view separator_name(char separator) {
  return separator == ',' ? "commas" : separator == ';' ? "semicolons" : "blanks";
}

/// Where tabs put the values of a row. A run of tabs aligns columns if the rows agree on one of these.
struct TabLayout {
  /// A width of 0 counts the tabs, as a spreadsheet does.
  static constexpr std::array<std::size_t, 3> tab_widths{0, 4, 8};

  std::array<std::size_t, tab_widths.size()> hashes{};
  std::size_t tabs = 0;
  std::size_t gaps = 0;  ///< tabs that follow no value, but for those at the end
  int first_gap = 0;     ///< its column

  explicit TabLayout(std::string_view line) {
    if (line.find('\t') == std::string_view::npos) return;
    std::array<std::size_t, tab_widths.size()> places{};
    std::size_t offset = 0;
    Cells cells(line);
    while (const std::optional<Cell> cell = cells.next()) {
      if (const std::size_t separating = offset == 0 ? 0 : 1; cell->tabs > tabs + separating) {
        if (gaps == 0) first_gap = static_cast<int>(line.find('\t', offset) + separating) + 1;
        gaps += cell->tabs - tabs - separating;
      }
      tabs = cell->tabs;
      for (; std::cmp_less(offset, cell->column); ++offset) {
        for (std::size_t n = 1; n < places.size(); ++n) {
          places[n] += line[offset] == '\t' ? tab_widths[n] - places[n] % tab_widths[n] : 1;
        }
      }
      places[0] = tabs;
      for (std::size_t n = 0; n < places.size(); ++n) boost::hash_combine(hashes[n], places[n]);
    }
    // Nobody aligns with a tab at the end of only some rows; that is an empty cell.
    for (std::size_t n = 1; n < places.size(); ++n) boost::hash_combine(hashes[n], cells.tabs() > tabs);
    tabs = cells.tabs();
    if (cells.commas() > 0) gaps = 0;
  }
};

class TableReader {
 public:
  TableReader(std::string_view text, const std::string& path) : lines_(text), path_(path), values_(path) {}

  Data read() && {
    while (const std::optional<TextLine> line = lines_.next()) read_line(*line);
    if (!first_ && !headings_.empty()) {
      reject_data({path_, headings_.back().line.number, 1}, "the file has text, but no row of numbers");
    }
    check_tab_gaps();
    // An empty line after every row is only double spacing.
    if (columns_ == 1 && (blank_gaps_ + 1 < rows_ || rows_ == 2)) {
      for (const TextLine& line : blank_lines_) warn_of_skipped(line, "is empty, so a value may be missing");
    }
    if (grouped_ && has_bare_integer_) {
      warn(base::Warning::DroppedData, *grouped_, "this is read with a decimal point, not as thousands",
           "write numbers without digit groups");
    }
    Data data = std::move(values_).take();
    if (!short_row_) {
      data.array.reshape({static_cast<std::int64_t>(rows_), static_cast<std::int64_t>(columns_)});
    }
    if (!short_row_ && columns_ > 1) check_numbering(data.array);
    std::ranges::stable_sort(warnings_, {},
                             [](const base::Diagnostic& warning) { return warning.place.line; });
    if (unreported_ > 0) warnings_.back().notes.push_back({fmt::format("there are {} more", unreported_)});
    data.warnings = std::move(warnings_);
    data.unless_size_is_fixed = std::move(short_row_);
    return data;
  }

 private:
  void read_line(const TextLine& line) {
    if (first_) {
      if (!read_row(line)) skip(line);
      return;
    }
    const RowSummary row(line);
    if (row.cells == 0) return skip(line);
    if (row.is_heading()) {
      if (headings_.size() == max_table_warnings) headings_.pop_front();
      headings_.push_back(row);
      std::erase_if(skipped_,
                    [](const TextLine& above) { return !base::trimmed(above.text).starts_with('#'); });
      return;
    }
    first_ = row;
    columns_ = row.cells;
    first_layout_ = TabLayout(line.text);
    if (!headings_.empty()) check_headings();
    read_row(line);
  }

  /// Returns false if the line has no values.
  bool read_row(const TextLine& line) {
    Cells cells(line.text);
    std::optional<Cell> empty;
    std::optional<Cell> stray;  // the first cell after a separator of another kind
    char separator = 0;
    std::size_t count = 0;
    while (const std::optional<Cell> cell = cells.next()) {
      if (cell->text.empty()) {
        if (!empty) empty = cell;
        continue;
      }
      if (short_row_) throw base::Error(*short_row_);
      if (empty) reject_missing({path_, line.number, empty->column});
      add_value(*cell, line);
      if (++count == 2) separator = cell->separator;
      if (count > 2 && cell->separator != separator && !stray) stray = cell;
    }
    if (count == 0) return false;
    if (stray) {
      reject_data({path_, line.number, stray->column},
                  fmt::format("this row is separated by both {} and {}", separator_name(separator),
                              separator_name(stray->separator)),
                  {"use one separator, and write numbers without decimal commas or digit groups"});
    }
    check_length(line, count);
    warn_of_failed_cell(line, cells.comment_offset());
    report_skipped();
    ++rows_;
    return true;
  }

  void add_value(const Cell& cell, const TextLine& line) {
    values_.add(cell.text, line.number, cell.column);
    if (cell.text.find_first_of(".eE") == std::string_view::npos) {
      has_bare_integer_ = true;
    } else if (!grouped_ && cell.text.ends_with(".000") && parse_number(cell.text).value != 0) {
      grouped_ = place_of(line, cell.column);
    }
  }

  void check_length(const TextLine& line, std::size_t count) {
    const TabLayout layout(line.text);
    if (count != columns_) {
      if (layout.gaps > first_layout_.gaps && layout.tabs == first_layout_.tabs) {
        reject_missing({path_, line.number, layout.first_gap});
      }
      short_row_.emplace(
          "bad-data", base::Location(path_, line.number, 1),
          fmt::format("this row's length is {}, but that of line {} is {}", count, first_->line.number,
                      columns_),
          std::vector<base::Remark>{"rows must be of one length; a list may wrap, with a short "
                                    "last line, if it has the size of its buffer"});
      if (count > columns_) throw base::Error(*short_row_);
      return;
    }
    for (std::size_t n = 0; n < aligned_.size(); ++n) {
      aligned_[n] &= layout.hashes[n] == first_layout_.hashes[n];
    }
    same_tabs_ &= layout.tabs == first_layout_.tabs;
    if (layout.gaps > 0 && !gap_) gap_ = place_of(line, layout.first_gap);
  }

  void check_tab_gaps() {
    if (!gap_) return;
    if (aligned_[0] && format_name(path_) == "tsv") {
      return warn(base::Warning::DroppedData, *gap_, "this column is skipped, since it is empty in every row",
                  "fill it, or put one tab between values");
    }
    if (std::ranges::count(aligned_, true) > 0) return;
    if (same_tabs_) reject_missing({path_, gap_->line, gap_->column});
    warn(base::Warning::DroppedData, *gap_,
         "this tab is skipped, but aligns nothing, so a value may be missing", "put one tab between values");
  }

  /// Lines without values are judged when the next row comes, since those after the last row do not matter.
  void skip(const TextLine& line) {
    if (base::trimmed(line.text) == "\"\"") return warn_of_skipped(line, "holds an empty value");
    if (first_ && warn_of_failed_row(line)) return;
    if (skipped_.size() == max_table_warnings) skipped_.erase(skipped_.begin());
    skipped_.push_back(line);
  }

  void report_skipped() {
    const bool is_inside = rows_ > 0 || (!headings_.empty() && headings_.back().full_fields == columns_);
    bool has_blank = false;
    for (const TextLine& line : std::exchange(skipped_, {})) {
      const RowSummary row(line);
      if (rows_ == 0 && warn_of_failed_row(line)) continue;
      if (is_inside && row.separator == first_->separator &&
          row.fields >= std::max<std::size_t>(columns_, 2)) {
        warn_of_skipped(line, "has only empty cells, so a row may be missing");
      } else if (rows_ > 0 && base::trimmed(line.text).empty()) {
        has_blank = true;
        if (blank_lines_.size() < max_table_warnings) blank_lines_.push_back(line);
      }
    }
    blank_gaps_ += has_blank ? 1 : 0;
  }

  /// Warns of a comment such as `#NV;3;4`, which could be a whole row.
  bool warn_of_failed_row(const TextLine& line) {
    const std::string_view text = base::trimmed(line.text);
    const bool is_rule_above = rows_ == 0 && text.find_first_not_of('#') == std::string_view::npos;
    if (is_rule_above || cells_hidden_by(text) != columns_) return false;
    warn_of_skipped(line, "starts with #, but may be a spreadsheet's error");
    return true;
  }

  /// Warns of a comment that stands where a row's next cell would, as in `1;2;#NV`.
  void warn_of_failed_cell(const TextLine& line, std::size_t comment) {
    if (line.text.find_last_of(",;\t", comment - 1) != comment - 1 ||
        cells_hidden_by(line.text.substr(comment)) == 0) {
      return;
    }
    warn(base::Warning::DroppedData, place_of(line, static_cast<int>(comment) + 1),
         "this is skipped as a comment, but may be a spreadsheet's error",
         "write the value, or start the comment with '# '");
  }

  void check_headings() {
    const RowSummary& heading = headings_.back();
    const base::Place place{path_, heading.line.number, 1};
    const bool same_separator = heading.separator == first_->separator;
    if (same_separator && heading.full_fields > columns_ && heading.fields == first_->fields) {
      reject_data({path_, first_->line.number, 1},
                  first_layout_.gaps > 0 ? "a value is missing under one of the headings"
                                         : fmt::format("a value is missing under the heading '{}'",
                                                       base::printable(heading.last_cell.substr(0, 40))),
                  {"fill the column, or remove its heading"});
    }
    if (same_separator && heading.starts_with_empty_field && !first_->starts_with_empty_field &&
        heading.full_fields + 1 == columns_) {
      reject_data(place, "the first column has no heading, so it may hold row numbers",
                  {"remove it (in pandas: to_csv(path, index=False, header=False)), or give it a heading"});
    }
    if (same_separator && heading.cells == columns_ && heading.numbers > 0) {
      reject_data(place, "this row mixes text and numbers, so it may be a heading or values",
                  {"start it with # if it is a heading"});
    }
    for (const RowSummary& row : headings_) {
      const bool touches_values = row.line.number + 1 == first_->line.number;
      if ((row.cells == columns_ && row.numbers + row.near_numbers == columns_) ||
          (touches_values && row.numbers >= columns_)) {
        warn(base::Warning::DroppedData, place_of(row.line, 1),
             fmt::format("line {} is skipped as a heading, but may be values", row.line.number),
             "start it with # if it is a heading; write hexadecimal as 0x1F");
      }
    }
  }

  /// pandas and R number the columns and the rows of what they write.
  void check_numbering(const Array& table) {
    const auto counts = [&table](std::size_t length, std::size_t stride, std::size_t from) {
      for (std::size_t n = 0; n < length; ++n) {
        if (std::cmp_not_equal(table.get(n * stride), from + n)) return false;
      }
      return true;
    };
    const base::Place place = place_of(first_->line, 1);
    const std::size_t names = headings_.empty() ? 0 : headings_.back().full_fields;
    if (rows_ > 1 && names != columns_ && counts(columns_, 1, 0) && !counts(columns_ + 1, 1, 0)) {
      warn(
          base::Warning::NumberedHeading, place,
          "this row is read as values, but may only number the columns",
          "start it with # to skip it, or leave it out (in pandas: to_csv(path, index=False, header=False))");
    } else if (lacks_one_heading() ||
               (names + 1 == columns_
                    ? rows_ > 1 && (counts(rows_, columns_, 0) || counts(rows_, columns_, 1))
                    : rows_ > 2 && names != columns_ && counts(rows_, columns_, 0))) {
      warn(base::Warning::NumberedHeading, place,
           "the first column is read as values, but has no heading, and may only number the rows",
           "remove it (in pandas: to_csv(path, index=False, header=False)), or give every column a heading");
    }
  }

  /// R leaves out the heading of its row names, and pandas makes one up when it reads its own index back.
  bool lacks_one_heading() const {
    if (headings_.empty()) return false;
    const RowSummary& heading = headings_.back();
    return heading.line.text.substr(0, 11).find("Unnamed: 0") != std::string_view::npos ||
           (heading.separator != ' ' && heading.separator == first_->separator && heading.numbers == 0 &&
            heading.full_fields > 1 && heading.full_fields + 1 == columns_);
  }

  base::Place place_of(const TextLine& line, int column) const {
    return {path_, line.number, column, 0, std::string(line.text.substr(0, column + 200))};
  }

  [[noreturn]] static void reject_missing(base::Place place) {
    reject_data(std::move(place), "a value is missing here", {"write 0 if that is what it means"});
  }

  void warn_of_skipped(const TextLine& line, std::string_view cause) {
    warn(base::Warning::DroppedData, place_of(line, 1),
         fmt::format("line {} is skipped: it {}", line.number, cause),
         "write the values, or delete the line");
  }

  void warn(base::Warning warning, const base::Place& place, std::string message, std::string advice) {
    if (warnings_.size() >= max_table_warnings && warning == base::Warning::DroppedData) {
      ++unreported_;
      return;
    }
    warnings_.push_back({std::string(name(warning)),
                         base::Severity::Warning,
                         place,
                         std::move(message),
                         {{std::move(advice)}}});
  }

  TextLines lines_;
  const std::string& path_;
  NumberList values_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::deque<RowSummary> headings_;  ///< the last few
  std::optional<RowSummary> first_;  ///< the first row of values
  std::optional<base::Error> short_row_;

  TabLayout first_layout_{""};
  std::array<bool, TabLayout::tab_widths.size()> aligned_{true, true, true};
  bool same_tabs_ = true;
  std::optional<base::Place> gap_;

  std::vector<TextLine> skipped_;  ///< since the last row
  std::vector<TextLine> blank_lines_;
  std::size_t blank_gaps_ = 0;
  std::optional<base::Place> grouped_;  ///< of the first number like 12.000
  bool has_bare_integer_ = false;
  base::Diagnostics warnings_;
  std::size_t unreported_ = 0;
};

void write_separated(const Array& array, char separator, const Sink& sink) {
  for (std::size_t index = 0; index < array.size(); ++index) {
    const bool ends_row = array.shape().empty() || (index + 1) % array.shape().back() == 0;
    sink(std::to_string(array.get(index)) + (ends_row ? '\n' : separator));
  }
}

}  // namespace

std::string text_of(FileBytes bytes, const std::string& path) {
  std::string text = base::decode_text(std::exchange(bytes, {}), path);
  if (text.find('\0') == std::string::npos) return text;
  reject_data(
      {path}, "this is not a text file: it holds a zero byte",
      {fmt::format("export a spreadsheet as CSV; save UTF-16 with its byte-order mark; name raw bytes "
                   "as {}:raw",
                   path)});
}

Data read_table(FileBytes bytes, const std::string& path) {
  const std::string text = text_of(std::move(bytes), path);
  return is_memory_dump(text) ? read_memory_dump(text, path) : TableReader(text, path).read();
}

void write_csv(const Array& array, const Destination& to) { write_separated(array, ',', to.sink); }

void write_tsv(const Array& array, const Destination& to) { write_separated(array, '\t', to.sink); }

}  // namespace vcop::io
