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

struct CellStyle {
  Tone tone = Tone::Plain;
  /// For pictures: colours of the 256-colour palette, which override the tone; or -1.
  std::int16_t ink = -1;
  std::int16_t paper = -1;

  constexpr CellStyle(Tone meaning = Tone::Plain) : tone(meaning) {}
  constexpr CellStyle(int foreground, int background) : ink(foreground), paper(background) {}
  bool operator==(const CellStyle&) const = default;
};

/// One column of the screen. A wide character is followed by a cell whose glyph is 0.
struct ScreenCell {
  char32_t glyph = U' ';
  CellStyle style{};
  bool operator==(const ScreenCell&) const = default;
};

/// Any bytes may be added: what could steer a terminal is spelled out, and a tab becomes spaces.
class StyledLine {
 public:
  StyledLine() = default;
  StyledLine(std::string_view text, CellStyle style = {}) { add(text, style); }

  StyledLine& add(std::string_view text, CellStyle style = {});
  StyledLine& add(const StyledLine& other);
  StyledLine& repeat(char32_t glyph, int count, CellStyle style = {});
  /// Pads with spaces, to at least that width.
  StyledLine& pad(int columns, CellStyle style = {}) { return repeat(U' ', columns - width(), style); }
  /// Cuts to at most that width, with an ellipsis if anything is lost.
  StyledLine& clip(int columns);
  StyledLine& restyle(CellStyle style);

  int width() const { return static_cast<int>(cells_.size()); }
  const std::vector<ScreenCell>& cells() const { return cells_; }
  /// The line, broken at spaces where it can be. The lines after the first keep its indent.
  std::vector<StyledLine> wrapped(int columns) const;
  /// The line in UTF-8, without trailing spaces. With `ascii`, the debugger's own symbols are replaced.
  std::string text(bool ascii = false) const;

 private:
  std::vector<ScreenCell> cells_;
};

using StyledLines = std::vector<StyledLine>;

/// The stand-in for one of the debugger's symbols; any other glyph is its own.
char32_t ascii_twin(char32_t glyph);

}  // namespace vcop::debugger
