#include "debugger/tui/curses.hpp"

#include <clocale>
#include <cstdlib>
#include <string>
#include <string_view>

#include <langinfo.h>
#include <unistd.h>

#include "base/words.hpp"

#define NCURSES_NOMACROS 1
#define NCURSES_WIDECHAR 1
#include <curses.h>

// From <term.h>, which would also make macros of `lines`, `columns` and `tab`.
extern "C" {
struct term;
int setupterm(const char* name, int descriptor, int* status);
term* set_curterm(term* description);
int del_curterm(term* description);
}

namespace vcop::debugger {
namespace {

struct Look {
  Tone id;
  attr_t attributes;
  short ink;
  short paper;
  attr_t without_colour;
};

constexpr short usual = -1;

// clang-format off
constexpr auto looks = base::table<Look>({
    {Tone::Plain,   A_NORMAL,  usual,         usual,      A_NORMAL},
    {Tone::Faint,   A_DIM,     usual,         usual,      A_DIM},
    {Tone::Strong,  A_BOLD,    usual,         usual,      A_BOLD},
    {Tone::Name,    A_NORMAL,  COLOR_CYAN,    usual,      A_BOLD},
    {Tone::Rule,    A_DIM,     usual,         usual,      A_DIM},
    {Tone::Bar,     A_REVERSE, usual,         usual,      A_REVERSE},
    {Tone::Current, A_BOLD,    COLOR_WHITE,   COLOR_BLUE, A_REVERSE},
    {Tone::Changed, A_BOLD,    COLOR_YELLOW,  usual,      A_BOLD | A_UNDERLINE},
    {Tone::Read,    A_BOLD,    COLOR_GREEN,   usual,      A_UNDERLINE},
    {Tone::Written, A_BOLD,    COLOR_YELLOW,  usual,      A_BOLD | A_UNDERLINE},
    {Tone::Reading, A_REVERSE, COLOR_GREEN,   usual,      A_REVERSE},
    {Tone::Writing, A_REVERSE, COLOR_YELLOW,  usual,      A_REVERSE | A_BOLD},
    {Tone::Marked,  A_BOLD,    COLOR_WHITE,   COLOR_MAGENTA, A_REVERSE | A_BOLD | A_UNDERLINE},
    {Tone::Good,    A_NORMAL,  COLOR_GREEN,   usual,      A_NORMAL},
    {Tone::Warning, A_BOLD,    COLOR_MAGENTA, usual,      A_BOLD},
    {Tone::Bad,     A_BOLD,    COLOR_RED,     usual,      A_BOLD},
});
// clang-format on

std::optional<Key> special_key(wint_t code) {
  constexpr auto keys = std::to_array<std::pair<wint_t, Key>>({
      {KEY_LEFT, key::left},
      {KEY_RIGHT, key::right},
      {KEY_UP, key::up},
      {KEY_DOWN, key::down},
      {KEY_HOME, key::home},
      {KEY_END, key::end},
      {KEY_DC, key::erase},
      {KEY_BACKSPACE, key::backspace},
      {KEY_ENTER, key::enter},
      {KEY_PPAGE, key::page_up},
      {KEY_NPAGE, key::page_down},
      {KEY_SR, key::shift_up},
      {KEY_SF, key::shift_down},
      {KEY_BTAB, key::shift_tab},
  });
  for (const auto& [theirs, ours] : keys) {
    if (theirs == code) return ours;
  }
  if (code > KEY_F0 && code <= KEY_F(12)) return key::function(static_cast<int>(code - KEY_F0));
  return std::nullopt;
}

/// The key that waits to be read, if one does.
std::optional<wint_t> waiting_key() {
  wtimeout(stdscr, 0);
  wint_t code = 0;
  return wget_wch(stdscr, &code) == ERR ? std::nullopt : std::optional(code);
}

/// Reads the rest of a sequence that the terminal's description does not have, so that none of it is taken
/// for typing. Home and End are known in all their forms, since tmux sends others than xterm does.
std::optional<Key> read_after_escape() {
  const std::optional<wint_t> second = waiting_key();
  if (!second || *second == key::escape) return key::escape;
  if (*second != U'[' && *second != U'O') {
    // A letter is harmless, and may have been typed just after Esc. Anything else came with Alt.
    if (*second > U'z' || !base::starts_name(static_cast<char>(*second))) return std::nullopt;
    unget_wch(static_cast<wchar_t>(*second));
    return key::escape;
  }
  std::string sequence;
  while (const std::optional<wint_t> code = waiting_key()) {
    sequence += static_cast<char>(*code);
    if (*code >= U'@' && sequence != "[") break;
  }
  if (sequence == "H" || sequence == "1~" || sequence == "7~") return key::home;
  if (sequence == "F" || sequence == "4~" || sequence == "8~") return key::end;
  return std::nullopt;
}

}  // namespace

std::string Curses::unusable_reason() {
  const char* name = std::getenv("TERM");
  if (name == nullptr || *name == '\0') return "TERM is not set";
  int status = 0;
  if (setupterm(nullptr, STDOUT_FILENO, &status) != OK) {
    return "TERM is " + base::quote(name) + ", which this system has no description of";
  }
  const bool moves_cursor = tigetstr("cup") != nullptr;
  // The screen reads the description again for itself.
  del_curterm(set_curterm(nullptr));
  return moves_cursor ? "" : "TERM is " + base::quote(name) + ", which cannot move the cursor";
}

void Curses::abandon() { endwin(); }

Curses::Curses() {
  constexpr int escape_milliseconds = 50;
  std::setlocale(LC_CTYPE, "");
  unicode_ = std::string_view(nl_langinfo(CODESET)) == "UTF-8";
  initscr();
  cbreak();
  noecho();
  keypad(stdscr, true);
  set_escdelay(escape_milliseconds);
  const char* no_colour = std::getenv("NO_COLOR");
  coloured_ = (no_colour == nullptr || *no_colour == '\0') && has_colors() && start_color() == OK &&
              use_default_colors() == OK;
  // A picture takes a pair for each two colours that meet in a cell.
  const bool has_palette = coloured_ && COLORS == 256 && COLOR_PAIRS > 4096;
  if (unicode_) palette_ = has_palette ? Palette::Colours : Palette::Blocks;
}

Curses::~Curses() {
  // A terminal with no second screen keeps what is drawn, and the shell goes on in the last row.
  wmove(stdscr, LINES - 1, 0);
  wclrtoeol(stdscr);
  wrefresh(stdscr);
  endwin();
}

Size Curses::size() const { return {COLS, LINES}; }

void Curses::show(const Canvas& canvas) const {
  for (int row = 0; row < canvas.size().height; ++row) {
    for (int column = 0; column < canvas.size().width; ++column) {
      draw_cell(row, column, canvas.at(row, column));
    }
  }
  wmove(stdscr, canvas.cursor_row, canvas.cursor_column);
  wrefresh(stdscr);
}

void Curses::draw_cell(int row, int column, const ScreenCell& cell) const {
  if (cell.glyph == 0 && unicode_) return;
  const Look& look = base::row(looks, cell.style.tone);
  const int ink = cell.style.ink >= 0 ? cell.style.ink : look.ink;
  const int paper = cell.style.ink >= 0 ? cell.style.paper : look.paper;
  int pair = coloured_ && (ink != usual || paper != usual) ? std::max(alloc_pair(ink, paper), 0) : 0;

  char32_t glyph = unicode_ ? cell.glyph : ascii_twin(cell.glyph);
  if (!unicode_ && (glyph == 0 || glyph > U'~')) glyph = U'?';
  const std::array<wchar_t, 2> text{static_cast<wchar_t>(glyph)};
  cchar_t character;
  setcchar(&character, text.data(), coloured_ ? look.attributes : look.without_colour, 0, &pair);
  mvwadd_wch(stdscr, row, column, &character);
}

std::optional<Key> Curses::read_key(int milliseconds) const {
  wtimeout(stdscr, milliseconds);
  wint_t code = 0;
  const int kind = wget_wch(stdscr, &code);
  if (kind == KEY_CODE_YES) return special_key(code);
  if (kind == ERR) return std::nullopt;
  if (code == key::escape) return read_after_escape();
  if (code == key::control('L')) clearok(curscr, true);
  return code == U'\r' ? key::enter : static_cast<Key>(code);
}

}  // namespace vcop::debugger
