#include "console/profile/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "profile/profile.hpp"

namespace vcop::console {

std::string Table::render(Style style) const {
  std::vector<int> widths(alignment_.size());
  for (const Row& row : rows_) {
    for (std::size_t n = 0; n < row.size(); ++n) widths[n] = std::max(widths[n], base::display_width(row[n]));
  }
  std::string text;
  for (const Row& row : rows_) {
    std::string line;
    for (std::size_t n = 0; n < row.size(); ++n) {
      const std::string padding(widths[n] - base::display_width(row[n]), ' ');
      line += (n == 0 ? "" : "  ") + (alignment_[n] == '<' ? row[n] + padding : padding + row[n]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? style.bold(line) : line) + '\n';
  }
  return text;
}

std::string figure(std::int64_t count, std::string_view noun) {
  return base::counted(count, noun, base::Digits::Grouped);
}

std::string percent(std::int64_t part, std::int64_t whole) {
  return fmt::format("{:.1f}%", 100 * profile::ratio(part, whole));
}

std::string field_line(std::string_view heading, std::string_view text) {
  return fmt::format("  {:<16}{}\n", heading, text);
}

}  // namespace vcop::console
