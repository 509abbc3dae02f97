// A buffer as a bar chart. Parallel histograms are added up, as the program will do in the end.

#include <algorithm>

#include <fmt/format.h>

#include "base/arithmetic.hpp"
#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

constexpr std::int64_t most_bins = 65536;

struct Bar {
  std::int64_t total = 0;
  Tone tone = Tone::Good;
};

std::vector<Bar> bars_of(const PaneContext& context, isa::BufferId id, std::int64_t bins,
                         std::int64_t bins_in_bar) {
  const isa::Program& program = context.program();
  const emu::Machine& machine = context.view.machine();
  std::vector<Bar> bars(base::ceil_div(bins, bins_in_bar));
  for (std::int64_t index = 0; index < bins * std::max(program[id].tables, 1); ++index) {
    Bar& bar = bars[index % bins / bins_in_bar];
    bar.total += machine.element(program, id, index);
    const bool touched = context.activity.tone_of(bytes_of(program, machine, id, index)) != Tone::Plain;
    if (touched && context.view.state().running()) bar.tone = Tone::Written;
  }
  return bars;
}

}  // namespace

Pane bars_pane(const PaneContext& context, Size size, isa::BufferId id) {
  constexpr int axis_width = 8;
  const isa::Buffer& buffer = context.program()[id];
  Pane pane{buffer.name, {}, format_type(buffer)};
  const int rows = size.height - 1;
  const int room = size.width - axis_width - 1;
  if (rows < 1 || room < 1) return pane;

  const std::int64_t length = buffer.element_count() / std::max(buffer.tables, 1);
  const std::int64_t bins = std::min(length, most_bins);
  const std::int64_t bins_in_bar = base::ceil_div(bins, room);
  const std::vector<Bar> bars = bars_of(context, id, bins, bins_in_bar);
  const int bar_width = std::min<int>(room / bars.size(), 6);
  const int gap = bar_width > 2 ? 1 : 0;
  const std::int64_t least = std::min<std::int64_t>(std::ranges::min(bars, {}, &Bar::total).total, 0);
  const std::int64_t most = std::max(std::ranges::max(bars, {}, &Bar::total).total, least + 1);
  if (buffer.tables > 1) pane.remark += ", added up";
  if (bins < length) pane.remark += fmt::format(", the first {}", bins);
  if (bins_in_bar > 1) pane.remark += fmt::format(", {} to a bar", bins_in_bar);

  for (int row = rows - 1; row >= 0; --row) {
    const std::string scale = row == rows - 1 ? std::to_string(most) : row == 0 ? std::to_string(least) : "";
    StyledLine& line =
        pane.lines.emplace_back(right_aligned(scale, axis_width, Tone::Faint).clip(axis_width));
    line.add("│", Tone::Rule);
    for (const Bar& bar : bars) {
      // Rounded up, so that the smallest count still shows.
      const std::int64_t eighths = ((bar.total - least) * 8 * rows + most - least - 1) / (most - least);
      line.repeat(U" ▁▂▃▄▅▆▇█"[std::clamp<std::int64_t>(eighths - 8 * row, 0, 8)], bar_width - gap, bar.tone);
      line.repeat(U' ', gap);
    }
  }
  StyledLine& axis = pane.lines.emplace_back();
  const std::int64_t bars_in_label = base::ceil_div(8, bar_width);
  for (std::int64_t bar = 0; bar < std::ssize(bars); bar += bars_in_label) {
    const std::string label = std::to_string(bar * bins_in_bar);
    const int column = axis_width + 1 + static_cast<int>(bar) * bar_width;
    if (column + std::ssize(label) <= size.width) axis.pad(column).add(label, Tone::Faint);
  }
  return pane;
}

}  // namespace vcop::debugger
