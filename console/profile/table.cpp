#include "console/profile/table.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace vcop::cli {
namespace {

std::size_t characters_in(std::string_view utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

std::string Table::render(Style style) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const Row& row : rows_) {
    for (std::size_t n = 0; n < row.size(); ++n) widths[n] = std::max(widths[n], characters_in(row[n]));
  }
  std::string text;
  for (const Row& row : rows_) {
    std::string line;
    for (std::size_t n = 0; n < row.size(); ++n) {
      const std::string padding(widths[n] - characters_in(row[n]), ' ');
      line += (n == 0 ? "" : "  ") + (alignment_[n] == '<' ? row[n] + padding : padding + row[n]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? style.bold(line) : line) + '\n';
  }
  return text;
}

double ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string percent(std::int64_t part, std::int64_t whole) {
  return fmt::format("{:.1f}%", 100 * ratio(part, whole));
}

std::string field_line(std::string_view heading, std::string_view text) {
  return fmt::format("  {:<16}{}\n", heading, text);
}

}  // namespace vcop::cli
