#pragma once

// Lines of text whose parts have a meaning. What colour a meaning has is up to whoever shows them.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vcop::debugger {

enum class Tone : std::uint8_t {
  Plain,
  Faint,  ///< what is off, unset or beside the point
  Strong,
  Name,     ///< a register, a label or a key
  Rule,     ///< the lines between panes
  Bar,      ///< the title bar, and the chosen tab
  Current,  ///< the line that the run stands at
  Changed,
  Read,
  Written,
  Reading,  ///< what the present instruction reads
  Writing,
  Marked,  ///< what `origin` or a watchpoint singles out
  Good,
  Warning,
  Bad,
};
inline constexpr int tone_count = static_cast<int>(Tone::Bad) + 1;

struct Style {
  Tone tone = Tone::Plain;
  /// For pictures: colours of the 256-colour palette, which override the tone; or -1.
  std::int16_t ink = -1;
  std::int16_t paper = -1;

  constexpr Style(Tone meaning = Tone::Plain) : tone(meaning) {}
  constexpr Style(int foreground, int background) : ink(foreground), paper(background) {}
  bool operator==(const Style&) const = default;
};

/// One column of the screen. A wide character is followed by a cell whose glyph is 0.
struct Cell {
  char32_t glyph = U' ';
  Style style{};
  bool operator==(const Cell&) const = default;
};

/// Any bytes may be added: what could steer a terminal is spelled out, and a tab becomes spaces.
class Line {
 public:
  Line() = default;
  Line(std::string_view text, Style style = {}) { add(text, style); }

  Line& add(std::string_view text, Style style = {});
  Line& add(const Line& other);
  Line& repeat(char32_t glyph, int count, Style style = {});
  /// With spaces, to at least that width.
  Line& pad(int columns, Style style = {}) { return repeat(U' ', columns - width(), style); }
  /// To at most that width, with an ellipsis if anything is lost.
  Line& clip(int columns);
  Line& restyle(Style style);

  int width() const { return static_cast<int>(cells_.size()); }
  const std::vector<Cell>& cells() const { return cells_; }
  /// Broken at spaces where it can be. The lines after the first keep its indent.
  std::vector<Line> wrapped(int columns) const;
  /// In UTF-8, without trailing spaces. With `ascii`, the debugger's own symbols are replaced.
  std::string text(bool ascii = false) const;

 private:
  std::vector<Cell> cells_;
};

using Lines = std::vector<Line>;

/// The stand-in for one of the debugger's symbols; any other glyph is its own.
char32_t ascii_twin(char32_t glyph);
std::string to_utf8(char32_t glyph);

}  // namespace vcop::debugger
