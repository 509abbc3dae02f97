#include "debugger/commands/panes/parts.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace vcop::debugger {

StyledLine progress_bar(std::int64_t done, std::int64_t total, int width) {
  const auto full = static_cast<int>(done * width / total);
  return StyledLine().repeat(U'█', full, Tone::Good).repeat(U'░', width - full, Tone::Faint);
}

StyledLine right_aligned(std::string_view text, int width, CellStyle style) {
  return StyledLine().pad(width - static_cast<int>(text.size())).add(text, style);
}

Pane empty_pane(std::string title, std::string_view why) {
  return {std::move(title), {StyledLine(why, Tone::Faint)}};
}

std::int64_t window_start(std::int64_t focus, std::int64_t shown, std::int64_t total) {
  const std::int64_t jump = std::max<std::int64_t>(shown / 2, 1);
  return std::clamp<std::int64_t>(focus / jump * jump - shown / 4, 0,
                                  std::max<std::int64_t>(total - shown, 0));
}

void flow(Pane& pane, StyledLines rows, Size size, int least_width, int focus) {
  const int total = static_cast<int>(rows.size());
  if (total == 0 || size.height <= 0) return;
  const int columns =
      std::clamp((total + size.height - 1) / size.height, 1, std::max(size.width / least_width, 1));
  const int shown = std::min(total, columns * size.height);
  const int height = (shown + columns - 1) / columns;
  const auto first = window_start(focus, shown, total);
  pane.lines.resize(height);
  for (int n = 0; n < shown; ++n) {
    const int column = n / height;
    StyledLine& row = rows[first + n];
    if (column + 1 < columns) row.clip(size.width / columns - 1);
    pane.lines[n % height].pad(column * (size.width / columns)).add(row);
  }
  if (shown < total) pane.remark = fmt::format("{} more", total - shown);
}

}  // namespace vcop::debugger
