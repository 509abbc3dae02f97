#include "debugger/commands/styled_line.hpp"

#include <algorithm>
#include <bit>
#include <cwchar>

#include "base/text.hpp"

namespace vcop::debugger {
namespace {

constexpr int tab_width = 4;
constexpr std::u32string_view symbols = U"─│┬┴├┤┼▶◀●○█░▁▂▃▄▅▆▇←→↑↓…·†";
constexpr std::u32string_view twins = U"-|+++++><*o#.__..::#<>^v~.*";
static_assert(symbols.size() == twins.size());

/// Takes one character from the front of valid UTF-8.
char32_t take_glyph(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int length = std::max(std::countl_one(lead), 1);
  char32_t glyph = length == 1 ? lead : lead & 0x7F >> length;
  for (int n = 1; n < length; ++n) glyph = glyph << 6 | (text[n] & 0x3F);
  text.remove_prefix(length);
  return glyph;
}

int columns_of(char32_t glyph) {
  if (glyph < 0x80) return 1;
  // A locale that does not know the character gives -1.
  const int columns = wcwidth(static_cast<wchar_t>(glyph));
  return columns < 0 ? 1 : columns;
}

}  // namespace

Line& Line::add(std::string_view text, Style style) {
  while (!text.empty()) {
    const std::size_t tab = std::min(text.find('\t'), text.size());
    const std::string safe = base::printable(text.substr(0, tab));
    for (std::string_view rest = safe; !rest.empty();) {
      const char32_t glyph = take_glyph(rest);
      const int columns = columns_of(glyph);
      if (columns > 0) cells_.push_back({glyph, style});
      if (columns > 1) cells_.push_back({0, style});
    }
    if (tab < text.size()) repeat(U' ', tab_width - width() % tab_width, style);
    text.remove_prefix(std::min(tab + 1, text.size()));
  }
  return *this;
}

Line& Line::add(const Line& other) {
  cells_.insert(cells_.end(), other.cells_.begin(), other.cells_.end());
  return *this;
}

Line& Line::repeat(char32_t glyph, int count, Style style) {
  cells_.insert(cells_.end(), std::max(count, 0), {glyph, style});
  return *this;
}

Line& Line::clip(int columns) {
  if (width() <= columns) return *this;
  const bool loses = std::any_of(cells_.begin() + std::max(columns, 0), cells_.end(),
                                 [](const Cell& cell) { return cell.glyph != U' '; });
  cells_.resize(std::max(columns, 0));
  if (!loses || cells_.empty()) return *this;
  if (cells_.back().glyph == 0) cells_[columns - 2].glyph = U' ';
  cells_.back().glyph = U'…';
  return *this;
}

Line& Line::restyle(Style style) {
  for (Cell& cell : cells_) cell.style = style;
  return *this;
}

Lines Line::wrapped(int columns) const {
  const auto is_space = [](const Cell& cell) { return cell.glyph == U' '; };
  const int indent = std::min<int>(std::ranges::find_if_not(cells_, is_space) - cells_.begin(), columns / 2);
  Lines lines;
  auto from = cells_.begin();
  do {
    Line& line = lines.emplace_back();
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

std::string Line::text(bool ascii) const {
  std::string text;
  for (const Cell& cell : cells_) {
    if (cell.glyph != 0) text += to_utf8(ascii ? ascii_twin(cell.glyph) : cell.glyph);
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

char32_t ascii_twin(char32_t glyph) {
  const std::size_t place = glyph < 0x80 ? std::u32string_view::npos : symbols.find(glyph);
  return place == std::u32string_view::npos ? glyph : twins[place];
}

std::string to_utf8(char32_t glyph) {
  if (glyph < 0x80) return {static_cast<char>(glyph)};
  const int more = glyph < 0x800 ? 1 : glyph < 0x10000 ? 2 : 3;
  std::string bytes(1, static_cast<char>(0xFF80 >> more | glyph >> 6 * more));
  for (int n = more - 1; n >= 0; --n) bytes += static_cast<char>(0x80 | (glyph >> 6 * n & 0x3F));
  return bytes;
}

}  // namespace vcop::debugger
