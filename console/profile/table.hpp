// The columns and figures that the text of a profile is made of.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "console/style.hpp"

namespace vcop::console {

/// Cells of printable text, in columns.
class Table {
 public:
  using Row = std::vector<std::string>;

  /// `alignment` has '<' or '>' for each column.
  Table(std::string_view alignment, Row heading) : alignment_(alignment), rows_{std::move(heading)} {}

  void add(Row row) { rows_.push_back(std::move(row)); }
  std::string render(Style style) const;

 private:
  std::string alignment_;
  std::vector<Row> rows_;
};

/// "1,024 cycles"
std::string figure(std::int64_t count, std::string_view noun);
/// "12.5%"
std::string percent(std::int64_t part, std::int64_t whole);
/// An indented line: a heading, and its text in a column.
std::string field_line(std::string_view heading, std::string_view text);

}  // namespace vcop::console
