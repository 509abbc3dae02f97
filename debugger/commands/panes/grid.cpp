#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "base/arithmetic.hpp"
#include "debugger/commands/panes/parts.hpp"
#include "io/array.hpp"

namespace vcop::debugger {
namespace {

/// A window on a buffer. Its rows are the buffer's own, except that one dimension is folded to the width.
class Grid {
 public:
  Grid(const PaneContext& context, Size size, isa::BufferId id)
      : context_(context),
        size_(size),
        id_(id),
        buffer_(context.program()[id]),
        shape_(buffer_.saved_shape()) {
    const bool chosen = context.options.element && context.options.buffer == id;
    focus_ = chosen ? *context.options.element : context.activity.focus_in(id).value_or(0);
  }

  /// Draws with the narrowest columns that hold every value in the window.
  StyledLines draw() {
    for (cell_ = 4;; ++cell_) {
      fits_ = true;
      StyledLines lines = try_drawing();
      if (fits_) return lines;
    }
  }

 private:
  bool is_folded() const { return shape_.size() == 1; }

  std::string row_name(std::int64_t row) const {
    if (is_folded()) return std::to_string(row * row_length_);
    const std::string position = base::format_position({shape_.begin(), shape_.end() - 1}, row);
    return position.substr(1, position.size() - 2);
  }

  StyledLine cell(std::string_view text, Tone tone) {
    fits_ = fits_ && std::ssize(text) < cell_;
    return StyledLine(" ").add(right_aligned(text, cell_ - 1).restyle(tone));
  }

  StyledLine element(std::int64_t index) {
    const emu::Machine& machine = context_.view.machine();
    const ByteRange bytes = bytes_of(context_.program(), machine, id_, index);
    Tone tone = context_.activity.tone_of(bytes);
    if (tone == Tone::Plain && !is_set(machine, bytes)) tone = Tone::Faint;
    if (index == context_.options.element && context_.options.buffer == id_) tone = Tone::Marked;
    const std::int64_t value = machine.element(context_.program(), id_, index);
    return cell(format_number(value, context_.options.radix, 8 * size_of(buffer_.type)), tone);
  }

  StyledLine wrap_row(int width) const {
    const std::string text = fmt::format(" wraps to {} ", element_name(buffer_, 0));
    StyledLine line = StyledLine().repeat(U'·', 4, Tone::Warning).add(text, Tone::Warning);
    return line.repeat(U'·', width - line.width(), Tone::Warning);
  }

  StyledLines try_drawing() {
    const std::int64_t count = buffer_.element_count();
    row_length_ = is_folded() ? 1 : shape_.back();
    const int left = static_cast<int>(row_name((count - 1) / row_length_).size()) + 1;
    std::int64_t columns = std::max((size_.width - left) / cell_, 1);
    if (is_folded()) row_length_ = std::bit_floor(static_cast<std::uint64_t>(columns));
    // Whole vectors, so that an aligned access is never cut in two.
    if (columns < row_length_ && columns > isa::lane_count) columns -= columns % isa::lane_count;
    columns = std::min({columns, row_length_, count});
    const std::int64_t first_column =
        std::min(focus_ % row_length_ / columns * columns, row_length_ - columns);

    StyledLines lines(1, StyledLine().pad(left));
    for (std::int64_t c = first_column; c < first_column + columns; ++c) {
      lines[0].add(cell((is_folded() ? "+" : "") + std::to_string(c), Tone::Faint));
    }
    // A ring has one more row, for the wrap, and after that one its first row comes again.
    const std::int64_t rows = base::ceil_div(count, row_length_);
    const std::int64_t cycle = rows + (buffer_.circular ? 1 : 0);
    const std::int64_t shown = std::min<std::int64_t>(size_.height - 1, cycle);
    const bool rolls = buffer_.circular && shown < cycle;
    const std::int64_t first_row = rolls ? window_start(cycle + focus_ / row_length_, shown, 3 * cycle)
                                         : window_start(focus_ / row_length_, shown, cycle);
    for (std::int64_t n = 0; n < shown; ++n) {
      const std::int64_t row = (first_row + n) % cycle;
      if (row == rows) {
        lines.push_back(wrap_row(lines[0].width()));
        continue;
      }
      StyledLine& line =
          lines.emplace_back(right_aligned(row_name(row), left - 1, Tone::Name).add("│", Tone::Rule));
      const std::int64_t first = row * row_length_ + first_column;
      for (std::int64_t index = first; index < std::min(first + columns, count); ++index) {
        line.add(element(index));
      }
    }
    return lines;
  }

  const PaneContext& context_;
  Size size_;
  isa::BufferId id_;
  const isa::Buffer& buffer_;
  base::Shape shape_;
  std::int64_t focus_ = 0;
  std::int64_t row_length_ = 1;
  int cell_ = 0;
  bool fits_ = true;
};

}  // namespace

Pane grid_pane(const PaneContext& context, Size size, isa::BufferId id) {
  const isa::Buffer& buffer = context.program()[id];
  Pane pane{buffer.name, {}, format_type(buffer)};
  if (buffer.tables > 0) pane.remark += ", a table a row";
  if (buffer.circular) pane.remark += ", circular";
  if (size.height > 0) pane.lines = Grid(context, size, id).draw();
  return pane;
}

Pane buffer_pane(const PaneContext& context, Size size, isa::BufferId id) {
  switch (context.options.buffer_style) {
    case BufferStyle::Picture: return picture_pane(context, size, id);
    case BufferStyle::Bars: return bars_pane(context, size, id);
    case BufferStyle::Grid: break;
  }
  return grid_pane(context, size, id);
}

std::vector<isa::BufferId> shown_buffers(const PaneContext& context) {
  if (context.options.buffer) return {*context.options.buffer};
  const auto& foci = context.activity.foci();
  std::vector<isa::BufferId> shown;
  const auto show = [&](isa::BufferId id) {
    if (shown.size() < 2 && std::ranges::find(shown, id) == shown.end()) shown.push_back(id);
  };
  for (const MemoryActivity::Focus& focus : foci) {
    if (&focus == foci.data() || focus.is_write != foci[0].is_write) show(focus.buffer);
  }
  // Before a command has made its accesses, its first and its last say what to look at.
  if (const isa::Command* command = context.view.position().command()) {
    std::vector<isa::BufferId> named;
    for (const isa::Statement& statement : command->body) {
      if (statement.buffer) named.push_back(*statement.buffer);
    }
    if (!named.empty()) std::ranges::for_each(std::array{named.back(), named.front()}, show);
  }
  if (shown.empty() && !context.program().buffers.empty()) show(isa::BufferId{0});
  return shown;
}

}  // namespace vcop::debugger
