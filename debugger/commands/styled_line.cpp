#include "debugger/commands/styled_line.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace vcop::debugger {
namespace {

constexpr int tab_width = 4;
constexpr std::u32string_view symbols = U"└─│┬┴├┤┼▶◀●○█░▁▂▃▄▅▆▇←→↑↓…·†";
constexpr std::u32string_view twins = U"`-|++|++><*o#.__..::#<>^v~.*";
static_assert(symbols.size() == twins.size());

}  // namespace

StyledLine& StyledLine::add(std::string_view text, CellStyle style) {
  while (!text.empty()) {
    const std::size_t tab = std::min(text.find('\t'), text.size());
    for (const char32_t glyph : base::to_utf32(base::printable(text.substr(0, tab)))) {
      const int columns = base::display_width(glyph);
      if (columns > 0) cells_.push_back({glyph, style});
      if (columns > 1) cells_.push_back({0, style});
    }
    if (tab < text.size()) repeat(U' ', tab_width - width() % tab_width, style);
    text.remove_prefix(std::min(tab + 1, text.size()));
  }
  return *this;
}

StyledLine& StyledLine::add(const StyledLine& other) {
  cells_.insert(cells_.end(), other.cells_.begin(), other.cells_.end());
  return *this;
}

StyledLine& StyledLine::repeat(char32_t glyph, int count, CellStyle style) {
  cells_.insert(cells_.end(), std::max(count, 0), {glyph, style});
  return *this;
}

StyledLine& StyledLine::clip(int columns) {
  if (width() <= columns) return *this;
  const bool loses = std::any_of(cells_.begin() + std::max(columns, 0), cells_.end(),
                                 [](const ScreenCell& cell) { return cell.glyph != U' '; });
  cells_.resize(std::max(columns, 0));
  if (!loses || cells_.empty()) return *this;
  if (cells_.back().glyph == 0) cells_[columns - 2].glyph = U' ';
  cells_.back().glyph = U'…';
  return *this;
}

StyledLine& StyledLine::restyle(CellStyle style) {
  for (ScreenCell& cell : cells_) cell.style = style;
  return *this;
}

StyledLines StyledLine::wrapped(int columns) const {
  const auto is_space = [](const ScreenCell& cell) { return cell.glyph == U' '; };
  const int indent = std::min<int>(std::ranges::find_if_not(cells_, is_space) - cells_.begin(), columns / 2);
  StyledLines lines;
  auto from = cells_.begin();
  do {
    StyledLine& line = lines.emplace_back();
    if (lines.size() > 1) line.pad(indent);
    const int room = std::max(columns - line.width(), 2);
    auto to = cells_.end() - from > room ? from + room : cells_.end();
    if (to != cells_.end()) {
      auto gap = to;
      while (gap > from + room / 2 && !is_space(*gap)) --gap;
      to = is_space(*gap) ? gap : to->glyph == 0 ? to - 1 : to;
    }
    line.cells_.insert(line.cells_.end(), from, to);
    from = std::find_if_not(to, cells_.end(), is_space);
  } while (from != cells_.end());
  return lines;
}

std::string StyledLine::text(bool ascii) const {
  std::string text;
  for (const ScreenCell& cell : cells_) {
    if (cell.glyph != 0) text += base::to_utf8(ascii ? ascii_twin(cell.glyph) : cell.glyph);
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

char32_t ascii_twin(char32_t glyph) {
  const std::size_t place = glyph < 0x80 ? std::u32string_view::npos : symbols.find(glyph);
  return place == std::u32string_view::npos ? glyph : twins[place];
}

}  // namespace vcop::debugger
