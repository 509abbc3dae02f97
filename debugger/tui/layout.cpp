#include "debugger/tui/layout.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/table.hpp"

namespace vcop::debugger {
namespace {

/// Heights include the pane's title.
constexpr int loops_height = 1 + isa::loop_count;
constexpr int source_height = 9;
constexpr int least_height = 8;  ///< of a pane that gives way to the lanes

enum class Arrangement : std::uint8_t {
  Compact,  ///< the source and the loops, over the tabs
  Tall,     ///< the same, with the lanes between
  Wide,     ///< the source and the memory, beside the loops, the lanes and the other tabs
  Large,    ///< everything at once
};

Arrangement arrangement_for(Size size) {
  if (size.width >= 120 && size.height >= 26) {
    return size.height >= 39 ? Arrangement::Large : Arrangement::Wide;
  }
  return size.height >= 28 ? Arrangement::Tall : Arrangement::Compact;
}

bool moves_data(const isa::Program& program) {
  return std::ranges::any_of(
      program.steps, [](const isa::Step& step) { return !std::holds_alternative<isa::Command>(step); });
}

std::string tab_name(PaneKind pane_kind) {
  const std::string_view name = base::row(pane_kinds, pane_kind).name;
  return base::upper(name.substr(0, 1)) + std::string(name.substr(1));
}

/// What the present instruction does to memory; or an operation with its real operands, and its meaning.
StyledLine caption(const PaneContext& context) {
  StyledLine line(context.view.is_after() ? " last: " : " next: ", Tone::Faint);
  if (!context.activity.summary().empty()) return line.add(context.activity.summary() + " ");
  const isa::Statement* statement = context.view.position().statement();
  if (statement == nullptr) return {};
  line.add(to_text(statement->instruction) + " ");
  const auto* operation = std::get_if<isa::Operation>(&statement->instruction);
  return operation == nullptr
             ? line
             : line.add("· ", Tone::Faint).add(info(operation->opcode).meaning, Tone::Faint).add(" ");
}

class PaneArranger {
 public:
  PaneArranger(Canvas& canvas, const PaneContext& context, Size usual)
      : canvas_(canvas), context_(context), usual_(usual), tabs_(tabs_for(usual, context)) {}

  void draw(Rect area) {
    const Arrangement arrangement = arrangement_for(usual_);
    if (context_.options.zoomed) {
      draw_tabs(area);
    } else if (arrangement == Arrangement::Compact || arrangement == Arrangement::Tall) {
      draw_stacked(area, arrangement);
    } else {
      draw_side_by_side(area, arrangement);
    }
    for (const Rect& column : dividers_) canvas_.divide(column);
  }

 private:
  void draw_stacked(Rect area, Arrangement arrangement) {
    const bool pictured =
        chosen_tab() == PaneKind::Memory && context_.options.buffer_style != BufferStyle::Grid;
    const int lanes = arrangement == Arrangement::Tall
                          ? lanes_height(area.width, usual_.height - source_height - least_height - 1)
                          : 0;
    // The source keeps its lines while output borrows rows, for as long as a few are left for the tabs.
    const int wanted = std::max(
        pictured ? 0 : (usual_.height - lanes) * 9 / 20 - (usual_.height - area.height), source_height);
    const int source = std::max(std::min(wanted, area.height - lanes - 4), loops_height);
    Rect top = area.take_top(source);
    Rect side = split(top, std::clamp(area.width / 3, 20, 40));
    place(top, source_pane);
    place(side.take_top(loops_height), loops_pane);
    place(side, generators_pane);
    place(area.take_top(lanes), lanes_pane);
    draw_tabs(area);
  }

  void draw_side_by_side(Rect left, Arrangement arrangement) {
    Rect right = split(left, left.width * 12 / 25);
    Rect loops = right.take_top(loops_height);
    place(split(loops, loops.width * 3 / 5), generators_pane);
    place(loops, loops_pane);
    if (arrangement == Arrangement::Large) {
      place(right.take_top(lanes_height(right.width, right.height - 2 * least_height)), lanes_pane);
      place(right.take_top((right.height + 1) / 2), pipeline_pane);
      place(right, parameters_pane);
    } else {
      place(right.take_top(lanes_height(right.width, right.height - least_height)), lanes_pane);
      draw_tabs(right);
    }
    const bool pictured = context_.options.buffer_style == BufferStyle::Picture;
    const int height = left.height;
    if (arrangement == Arrangement::Large && moves_data(context_.program())) {
      place(left.take_bottom(7), tile_pane);
    }
    place(left.take_top(height * (pictured ? 5 : 9) / 20), source_pane);
    draw_memory(left, nullptr);
  }

  /// The least height that shows all sixteen registers, which may be in two columns.
  int lanes_height(int width, int most) const {
    const Size room{width - 1, most - 1};
    return 1 + static_cast<int>(lanes_pane(context_, room).lines.size());
  }

  PaneKind chosen_tab() const {
    return std::ranges::find(tabs_, context_.options.pane_kind) != tabs_.end() ? context_.options.pane_kind
                                                                               : tabs_[0];
  }

  void draw_tabs(Rect area) {
    StyledLine strip;
    for (const PaneKind tab : tabs_) {
      strip.add(" " + tab_name(tab) + " ", tab == chosen_tab() ? Tone::Bar : Tone::Faint);
    }
    switch (chosen_tab()) {
      case PaneKind::Lanes: return place(area, lanes_pane, &strip);
      case PaneKind::Memory: return draw_memory(area, &strip);
      case PaneKind::Parameters: return place(area, parameters_pane, &strip);
      case PaneKind::Pipeline: return place(area, pipeline_pane, &strip);
      case PaneKind::Tile: return place(area, tile_pane, &strip);
      case PaneKind::Source: return place(area, source_pane, &strip);
    }
  }

  /// With room for two, what is read and what is written keep their places, in the program's order.
  void draw_memory(Rect area, const StyledLine* strip) {
    std::vector<isa::BufferId> shown = shown_buffers(context_);
    const auto buffer = [&](Rect where, isa::BufferId id, const StyledLine* tabs) {
      place(
          where, [&](const PaneContext& context, Size size) { return buffer_pane(context, size, id); }, tabs);
    };
    if (shown.empty()) {
      place(
          area,
          [](const PaneContext&, Size) {
            return Pane{"Memory", {{"The program has no buffers.", Tone::Faint}}};
          },
          strip);
    } else if (shown.size() == 1 || area.height < 14 || context_.options.buffer_style != BufferStyle::Grid) {
      buffer(area, shown[0], strip);
    } else {
      std::ranges::sort(shown);
      buffer(area.take_top(area.height / 2), shown[0], strip);
      buffer(area, shown[1], nullptr);
    }
  }

  /// Cuts columns off the right of an area, and leaves a divider between.
  Rect split(Rect& area, int columns) {
    const Rect right = area.take_right(columns);
    dividers_.push_back(area.take_right(1));
    return right;
  }

  /// A pane under its title, or under the strip of tabs.
  template <class Draw>
  void place(Rect area, Draw draw_pane, const StyledLine* strip = nullptr) {
    if (area.height < 1) return;
    const Rect heading = area.take_top(1);
    if (area.left > 0 || usual_.width >= 100) area = area.take_right(area.width - 1);
    Pane pane = draw_pane(context_, Size{area.width, area.height});
    const bool named_by_tab = strip != nullptr && pane.title == tab_name(chosen_tab());
    if (strip != nullptr && !named_by_tab) pane.remark = pane.title + " " + pane.remark;
    const StyledLine title = strip != nullptr ? *strip : StyledLine(" " + pane.title + " ", Tone::Strong);
    canvas_.write(heading, {rule(title, pane.remark, heading.width)});
    canvas_.write(area, pane.lines);
  }

  Canvas& canvas_;
  const PaneContext& context_;
  Size usual_;
  std::vector<PaneKind> tabs_;
  std::vector<Rect> dividers_;
};

}  // namespace

void draw_panes(Canvas& canvas, Rect area, Size usual, const PaneContext& context) {
  canvas.write({area.left, area.top + area.height, area.width, 1}, {rule(caption(context), {}, area.width)});
  PaneArranger(canvas, context, usual).draw(area);
}

std::vector<PaneKind> tabs_for(Size size, const PaneContext& context) {
  const Arrangement arrangement = context.options.zoomed ? Arrangement::Compact : arrangement_for(size);
  if (arrangement == Arrangement::Large) return {};
  std::vector tabs{PaneKind::Lanes,      PaneKind::Memory, PaneKind::Pipeline,
                   PaneKind::Parameters, PaneKind::Tile,   PaneKind::Source};
  if (arrangement == Arrangement::Tall || arrangement == Arrangement::Wide) std::erase(tabs, PaneKind::Lanes);
  if (arrangement == Arrangement::Wide) std::erase(tabs, PaneKind::Memory);
  if (!moves_data(context.program())) std::erase(tabs, PaneKind::Tile);
  if (!context.options.zoomed) std::erase(tabs, PaneKind::Source);
  return tabs;
}

StyledLine rule(const StyledLine& title, std::string_view remark, int width) {
  StyledLine line = StyledLine().repeat(U'─', 1, Tone::Rule).add(title).repeat(U'─', 1, Tone::Rule);
  remark = base::trimmed(remark);
  if (!remark.empty()) line.add(" ").add(remark).add(" ");
  return line.clip(width - 1).repeat(U'─', width - line.width(), Tone::Rule);
}

}  // namespace vcop::debugger
