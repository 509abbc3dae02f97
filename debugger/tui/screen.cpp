// What the screen does with keys.

#include "debugger/tui/screen.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "debugger/commands/table.hpp"
#include "debugger/tui/layout.hpp"

namespace vcop::debugger {
namespace {

constexpr std::size_t most_output_lines = 10'000;

struct Binding {
  Key key;
  std::string_view command;
};

constexpr auto bound_anywhere = std::to_array<Binding>({
    {key::function(1), "help keys"},
    {key::function(5), "continue"},
    {key::function(6), "next"},
    {key::function(7), "step"},
    {key::function(8), "finish"},
});

/// No command starts with one of these, so letters are always free for typing.
constexpr auto bound_on_empty_line = std::to_array<Binding>({
    {key::right, "step"},
    {key::left, "reverse-step"},
    {U']', "next"},
    {U'[', "reverse-next"},
    {U'>', "continue"},
    {U'<', "reverse-continue"},
    {U'?', "help"},
    {key::control('D'), "quit"},
});

std::optional<std::string> bound(std::span<const Binding> bindings, Key pressed) {
  const auto found = std::ranges::find(bindings, pressed, &Binding::key);
  return found == bindings.end() ? std::nullopt : std::optional(std::string(found->command));
}

/// Moves on to the next row of a table of choices, and from the last to the first.
template <class Id, std::size_t Count>
void cycle(Id& chosen, const std::array<Choice<Id>, Count>& rows) {
  chosen = rows[(&base::row(rows, chosen) - rows.data() + 1) % Count].id;
}

}  // namespace

Screen::Screen(Host host, Target target, std::function<bool(const State&)> poll)
    : poll_(std::move(poll)), debugger_(std::move(host), std::move(target), *this) {
  debugger_.report(debugger_.target().diagnostics);
  if (!debugger_.target().note.empty()) Screen::say({debugger_.target().note, Tone::Faint});
  const bool compares = !debugger_.target().expected.empty();
  output_.emplace_back(compares
                           ? "Type 'mismatch' to go to the store behind the first wrong element, or 'help'."
                           : "Type 'help' for the commands, or step with the keys below.",
                       Tone::Faint);
  ++fresh_;
}

void Screen::press(Key pressed) {
  if (press_anywhere(pressed) || (prompt_.empty() && press_on_empty_line(pressed))) return;
  if (pressed == key::enter) return enter();
  if (pressed == key::tab) return complete_word();
  prompt_.press(pressed);
}

void Screen::say(const StyledLine& line) {
  output_.push_back(line);
  if (output_.size() > most_output_lines) output_.pop_front();
  fresh_ = std::min(fresh_ + 1, output_.size());
}

void Screen::run(const std::string& command) {
  fold_output();
  debugger_.execute(command);
}

void Screen::enter() {
  if (prompt_.empty()) {
    if (page_rows_ > 0) return page(1);
    return run(std::string(debugger_.repeatable()));
  }
  const std::string line = prompt_.accept();
  say(StyledLine("(vcop) " + line, Tone::Faint));
  run(line);
}

void Screen::complete_word() {
  const Completions found = complete(debugger_, prompt_.before_cursor());
  if (found.words.empty()) return;
  const std::string& first = found.words.front();
  const std::string shared(first.begin(), std::ranges::mismatch(first, found.words.back()).in1);
  const std::size_t typed = prompt_.before_cursor().size() - found.start;
  const bool is_command = prompt_.before_cursor().find(' ') == std::string_view::npos;
  if (shared.size() >= typed) {
    prompt_.replace(found.start, found.words.size() == 1 && is_command ? shared + " " : shared);
  }
  if (found.words.size() == 1 || shared.size() > typed) return;
  fold_output();
  StyledLine list;
  for (const std::string& word : found.words) list.add(word + "  ", Tone::Name);
  say(list);
}

bool Screen::press_anywhere(Key pressed) {
  ViewOptions& options = debugger_.options();
  if (const auto command = bound(bound_anywhere, pressed)) {
    run(*command);
    return true;
  }
  switch (pressed) {
    case key::page_up: page(-1); return true;
    case key::page_down: page(1); return true;
    case key::control('O'):
      fresh_ = output_.size();
      scroll_ = std::numeric_limits<int>::max() / 2;
      return true;
    case key::function(2): cycle(options.radix, radixes); break;
    case key::function(3): next_buffer(); break;
    case key::function(4):
      cycle(options.buffer_style, buffer_styles);
      options.pane_kind = PaneKind::Memory;
      break;
    case key::function(9): toggle_breakpoint(); return true;
    case key::function(10): options.zoomed = !options.zoomed; break;
    case key::shift_tab: next_tab(-1); break;
    case key::shift_up: move_cursor(-1); break;
    case key::shift_down: move_cursor(1); break;
    case key::escape:
      options.cursor.reset();
      options.zoomed = false;
      break;
    default: return false;
  }
  fold_output();
  return true;
}

bool Screen::press_on_empty_line(Key pressed) {
  if (const auto command = bound(bound_on_empty_line, pressed)) {
    run(*command);
  } else if (pressed == key::tab) {
    fold_output();
    next_tab(1);
  } else if (pressed == U' ') {
    if (page_rows_ > 0) page(1);
  } else {
    // Those who are used to vi start a command with a colon.
    return pressed == U':';
  }
  return true;
}

void Screen::next_tab(int direction) {
  ViewOptions& options = debugger_.options();
  const std::vector<PaneKind> tabs = tabs_for(panes_size_, {debugger_.session(), options});
  if (tabs.empty()) {
    options.zoomed = true;
    return;
  }
  const auto count = std::ssize(tabs);
  const auto now = (std::ranges::find(tabs, options.pane_kind) - tabs.begin()) % count;
  options.pane_kind = tabs[(now + direction + count) % count];
}

/// After the last buffer, the memory pane follows the accesses again.
void Screen::next_buffer() {
  ViewOptions& options = debugger_.options();
  const std::size_t next = options.buffer ? static_cast<std::size_t>(*options.buffer) + 1 : 0;
  options.buffer =
      next < debugger_.session().program().buffers.size() ? std::optional(isa::BufferId(next)) : std::nullopt;
  options.element.reset();
  options.pane_kind = PaneKind::Memory;
}

void Screen::toggle_breakpoint() {
  const FileLine here = source_focus(debugger_.session(), debugger_.options());
  for (const Breakpoint& breakpoint : debugger_.session().breakpoints) {
    if (breakpoint.location.file == here.file && breakpoint.location.line == here.line) {
      return run(fmt::format("delete {}", breakpoint.number));
    }
  }
  run("break");
}

void Screen::page(int direction) {
  constexpr int source_lines = 5;
  if (page_rows_ > 0) {
    scroll_ = std::max(scroll_ + direction * page_rows_, 0);
  } else {
    fold_output();
    move_cursor(direction * source_lines);
  }
}

void Screen::move_cursor(int lines) {
  const FileLine from = source_focus(debugger_.session(), debugger_.options());
  const auto& files = debugger_.session().program().source.files;
  if (from.file < 0 || from.file >= std::ssize(files)) return;
  const std::int64_t last = std::max(files[from.file].line_count(), 1);
  debugger_.options().cursor = {
      from.file, static_cast<int>(std::clamp<std::int64_t>(std::int64_t{from.line} + lines, 1, last))};
}

void Screen::fold_output() {
  fresh_ = 0;
  scroll_ = 0;
  page_rows_ = 0;
}

}  // namespace vcop::debugger
