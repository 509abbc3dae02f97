// What the screen looks like, around the panes.

#include <algorithm>

#include <fmt/format.h>

#include "debugger/tui/layout.hpp"
#include "debugger/tui/screen.hpp"

namespace vcop::debugger {
namespace {

constexpr Size least_size{40, 12};
constexpr int most_squeezing_rows = 6;

std::string stop_name(const StopEvent& stop) {
  switch (stop.reason) {
    case StopReason::Start: return "at the start";
    case StopReason::Hit:
      return fmt::format("{} {}", stop.hits[0].subject.empty() ? "breakpoint" : "watchpoint",
                         stop.hits[0].number);
    case StopReason::Warning: return "warning: " + stop.cause;
    case StopReason::Fault: return "fault: " + stop.cause;
    case StopReason::Interrupted: return "interrupted";
    case StopReason::End: return "ended";
    case StopReason::Arrived: break;
  }
  return "stopped";
}

/// What does not fit is left out, and the tile and the core last of all.
StyledLine title_bar(const PaneContext& context, std::optional<std::int64_t> item, int width) {
  struct Field {
    std::string text;
    int priority;
    bool on_right = false;
  };
  const State& position = context.view.position();
  std::vector<Field> fields{{"vcop", 0}, {stop_name(context.session.stop()), 5}};
  if (item) fields.push_back({fmt::format("item {}", *item), 4});
  if (position.cores() > 1) {
    const bool waits = position.waits() && !position.ended();
    fields.push_back(
        {fmt::format("core {}/{}{}", position.core(), position.cores(), waits ? " waits" : ""), 7});
  }
  if (const isa::Command* command = position.command()) {
    fields.push_back({fmt::format("{}{}{}", command_name(*command),
                                  command_name(*command).empty() ? "" : ": ", name(command->kind)),
                      2});
  }
  if (position.tile().block != nullptr) fields.push_back({tile_counters(position.tile()), 6});
  if (context.options.zoomed) fields.push_back({"F10 unzooms", 4});
  fields.push_back({fmt::format("step {}", context.view.state().time()), 3, true});
  if (position.timed()) fields.push_back({fmt::format("cycle {}", context.view.cycles()), 1, true});

  for (;; fields.erase(std::ranges::min_element(fields, {}, &Field::priority))) {
    StyledLine left;
    StyledLine right;
    for (const Field& field : fields) {
      StyledLine& side = field.on_right ? right : left;
      side.add(side.width() == 0 ? " " : "│ ").add(field.text).add(" ");
    }
    if (left.width() + right.width() > width && fields.size() > 1) continue;
    return left.pad(width - right.width()).add(right).restyle(Tone::Bar);
  }
}

/// As many hints as fit, and always the one for quitting.
StyledLine hint_line(int width, bool ascii) {
  using Hint = std::pair<std::string_view, std::string_view>;
  const auto hints = std::to_array<Hint>({
      {ascii ? "<- ->" : "← →", "step"},
      {"[ ]", "iteration"},
      {"< >", "continue"},
      {"Tab", "pane"},
      {"F4", "picture"},
      {"F1", "keys"},
      {"F2", "radix"},
      {"F3", "buffer"},
      {"F8", "finish"},
      {"F9", "break"},
      {"F10", "zoom"},
      {"PgUp PgDn", "source"},
  });
  const StyledLine last = StyledLine("^D", Tone::Name).add(" quit", Tone::Faint);
  StyledLine line;
  for (const auto& [keys, meaning] : hints) {
    const StyledLine hint = StyledLine(keys, Tone::Name).add(" ").add(meaning, Tone::Faint).add("  ");
    if (line.width() + hint.width() + last.width() >= width) break;
    line.add(hint);
  }
  return line.add(last);
}

}  // namespace

Canvas Screen::draw(Size size, Palette palette) {
  Canvas canvas(size);
  Rect area = canvas.whole();
  const PaneContext context{debugger_.session(), debugger_.options(), palette};
  if (size.width < least_size.width || size.height < least_size.height) {
    draw_prompt(canvas, area.take_bottom(1));
    canvas.write(area,
                 StyledLine("The terminal is too small for the panes.", Tone::Faint).wrapped(size.width));
    draw_output(canvas, area.take_bottom(area.height - 2));
    return canvas;
  }
  canvas.write(area.take_top(1), {title_bar(context, debugger_.target().item, size.width)});
  canvas.write(area.take_bottom(1), {hint_line(size.width, palette == Palette::Ascii)});
  draw_prompt(canvas, area.take_bottom(1));
  const int usual_rows = size.height <= 24 ? 1 : std::clamp((size.height - 10) / 7, 2, 8);
  panes_size_ = {area.width, area.height - usual_rows - 1};
  // A few more rows of output squeeze the panes, so that what the output speaks of stays in view.
  const int fresh_rows = static_cast<int>(output_rows(fresh_, size.width).size());
  const bool squeezes = fresh_rows > usual_rows && fresh_rows <= most_squeezing_rows;
  const Rect output = area.take_bottom(squeezes ? fresh_rows : usual_rows);
  area.take_bottom(1);
  draw_panes(canvas, area, panes_size_, context);
  draw_output(canvas, output);
  return canvas;
}

/// The last lines of the output, wrapped.
StyledLines Screen::output_rows(std::size_t lines, int width) const {
  StyledLines rows;
  for (std::size_t n = output_.size() - std::min(lines, output_.size()); n < output_.size(); ++n) {
    const StyledLines wrapped = output_[n].wrapped(width);
    rows.insert(rows.end(), wrapped.begin(), wrapped.end());
  }
  return rows;
}

void Screen::draw_output(Canvas& canvas, Rect usual) {
  StyledLines rows = output_rows(std::max<std::size_t>(fresh_, usual.height), usual.width);
  const int fresh_rows = static_cast<int>(output_rows(fresh_, usual.width).size());
  // It may cover all but the title bar and a rule of its own.
  const int bottom = usual.top + usual.height;
  const int height = std::max(std::min(fresh_rows, bottom - 2), usual.height);
  const int hidden = std::max(fresh_rows - height, 0);
  scroll_ = std::min(scroll_, hidden);
  page_rows_ = hidden > 0 ? height : 0;

  const int first = static_cast<int>(rows.size()) - height - hidden + scroll_;
  rows.erase(rows.begin(), rows.begin() + std::max(first, 0));
  rows.insert(rows.begin(), std::max(-first, 0), StyledLine());
  canvas.write({0, bottom - height, usual.width, height}, rows);
  if (height == usual.height) return;
  const std::string keys = hidden == 0 ? "Esc closes"
                                       : fmt::format("{} to {} of {}; PgUp and PgDn scroll, Esc closes",
                                                     scroll_ + 1, scroll_ + height, fresh_rows);
  canvas.write({0, bottom - height - 1, usual.width, 1},
               {rule({" Output ", Tone::Strong}, keys, usual.width)});
}

/// A long line scrolls, to keep the cursor in view.
void Screen::draw_prompt(Canvas& canvas, Rect row) const {
  const StyledLine label("(vcop) ", Tone::Name);
  const int cursor = label.width() + StyledLine(prompt_.before_cursor()).width();
  const int shift = std::max(cursor - (row.width - 1), 0);
  const StyledLine line = StyledLine(label).add(prompt_.text());
  canvas.write({row.left - shift, row.top, row.width + shift, row.height}, {line});
  canvas.cursor_row = row.top;
  canvas.cursor_column = cursor - shift;
}

}  // namespace vcop::debugger
