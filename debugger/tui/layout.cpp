#include "debugger/tui/layout.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/table.hpp"

namespace vcop::debugger {
namespace {

/// Heights include the pane's title.
constexpr int loops_height = 1 + isa::loop_count;
constexpr int least_height = 8;  ///< of a pane that gives way to the lanes

enum class Plan : std::uint8_t {
  Compact,  ///< the source and the loops, over the tabs
  Tall,     ///< the same, with the lanes between
  Wide,     ///< the source and the memory, beside the loops, the lanes and the other tabs
  Large,    ///< everything at once
};

Plan plan_for(Size size) {
  if (size.width >= 120 && size.height >= 26) return size.height >= 39 ? Plan::Large : Plan::Wide;
  return size.height >= 28 ? Plan::Tall : Plan::Compact;
}

bool moves_data(const isa::Program& program) {
  return std::ranges::any_of(
      program.steps, [](const isa::Step& step) { return !std::holds_alternative<isa::Command>(step); });
}

std::string tab_name(Panel panel) {
  const std::string_view name = panel_names[static_cast<int>(panel)];
  return base::upper(name.substr(0, 1)) + std::string(name.substr(1));
}

/// What the present instruction does to memory; or an operation with its real operands, and its meaning.
Line caption(const Sight& sight) {
  Line line(sight.scene.is_after() ? " last: " : " next: ", Tone::Faint);
  if (!sight.activity.summary().empty()) return line.add(sight.activity.summary() + " ");
  const isa::Statement* statement = sight.scene.position().statement();
  if (statement == nullptr) return {};
  line.add(to_text(statement->instruction) + " ");
  const auto* operation = std::get_if<isa::Operation>(&statement->instruction);
  return operation == nullptr
             ? line
             : line.add("· ", Tone::Faint).add(info(operation->opcode).meaning, Tone::Faint).add(" ");
}

class Layout {
 public:
  Layout(Canvas& canvas, const Sight& sight, Size usual)
      : canvas_(canvas), sight_(sight), usual_(usual), tabs_(tabs_for(usual, sight)) {}

  void draw(Rect area) {
    const Plan plan = plan_for(usual_);
    if (sight_.display.zoomed) {
      draw_tabs(area);
    } else if (plan == Plan::Compact || plan == Plan::Tall) {
      draw_stacked(area, plan);
    } else {
      draw_side_by_side(area, plan);
    }
    for (const Rect& column : dividers_) canvas_.divide(column);
  }

 private:
  void draw_stacked(Rect area, Plan plan) {
    const bool pictured = chosen_tab() == Panel::Memory && sight_.display.drawing != Drawing::Grid;
    const int lanes = plan == Plan::Tall ? lanes_height(area.width, usual_.height - 2 * least_height - 2) : 0;
    const int borrowed = usual_.height - area.height;
    const int source =
        pictured ? loops_height : std::max((usual_.height - lanes) * 9 / 20 - borrowed, loops_height);
    Rect top = area.take_top(source);
    Rect side = split(top, std::clamp(area.width / 3, 20, 40));
    place(top, source_pane);
    place(side.take_top(loops_height), loops_pane);
    place(side, generators_pane);
    place(area.take_top(lanes), lanes_pane);
    draw_tabs(area);
  }

  void draw_side_by_side(Rect left, Plan plan) {
    Rect right = split(left, left.width * 12 / 25);
    Rect loops = right.take_top(loops_height);
    place(split(loops, loops.width * 3 / 5), generators_pane);
    place(loops, loops_pane);
    if (plan == Plan::Large) {
      place(right.take_top(lanes_height(right.width, right.height - 2 * least_height)), lanes_pane);
      place(right.take_top((right.height + 1) / 2), pipeline_pane);
      place(right, parameters_pane);
    } else {
      place(right.take_top(lanes_height(right.width, right.height - least_height)), lanes_pane);
      draw_tabs(right);
    }
    const bool pictured = sight_.display.drawing == Drawing::Picture;
    const int height = left.height;
    if (plan == Plan::Large && moves_data(sight_.program())) place(left.take_bottom(7), tile_pane);
    place(left.take_top(height * (pictured ? 5 : 9) / 20), source_pane);
    draw_memory(left, nullptr);
  }

  /// As little as shows all sixteen registers, which may be in two columns.
  int lanes_height(int width, int most) const {
    const Size room{width - 1, most - 1};
    return 1 + static_cast<int>(lanes_pane(sight_, room).lines.size());
  }

  Panel chosen_tab() const {
    return std::ranges::find(tabs_, sight_.display.panel) != tabs_.end() ? sight_.display.panel : tabs_[0];
  }

  void draw_tabs(Rect area) {
    Line strip;
    for (const Panel tab : tabs_) {
      strip.add(" " + tab_name(tab) + " ", tab == chosen_tab() ? Tone::Bar : Tone::Faint);
    }
    switch (chosen_tab()) {
      case Panel::Lanes: return place(area, lanes_pane, &strip);
      case Panel::Memory: return draw_memory(area, &strip);
      case Panel::Parameters: return place(area, parameters_pane, &strip);
      case Panel::Pipeline: return place(area, pipeline_pane, &strip);
      case Panel::Tile: return place(area, tile_pane, &strip);
      case Panel::Source: return place(area, source_pane, &strip);
    }
  }

  /// With room for two, what is read and what is written keep their places, in the program's order.
  void draw_memory(Rect area, const Line* strip) {
    std::vector<isa::BufferId> shown = shown_buffers(sight_);
    const auto buffer = [&](Rect where, isa::BufferId id, const Line* tabs) {
      place(where, [&](const Sight& sight, Size size) { return buffer_pane(sight, size, id); }, tabs);
    };
    if (shown.empty()) {
      place(
          area,
          [](const Sight&, Size) { return Pane{"Memory", {{"The program has no buffers.", Tone::Faint}}}; },
          strip);
    } else if (shown.size() == 1 || area.height < 14 || sight_.display.drawing != Drawing::Grid) {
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
  void place(Rect area, Draw draw_pane, const Line* strip = nullptr) {
    if (area.height < 1) return;
    const Rect heading = area.take_top(1);
    if (area.left > 0 || usual_.width >= 100) area = area.take_right(area.width - 1);
    Pane pane = draw_pane(sight_, Size{area.width, area.height});
    const bool named_by_tab = strip != nullptr && pane.title == tab_name(chosen_tab());
    if (strip != nullptr && !named_by_tab) pane.remark = pane.title + " " + pane.remark;
    const Line title = strip != nullptr ? *strip : Line(" " + pane.title + " ", Tone::Strong);
    canvas_.write(heading, {rule(title, pane.remark, heading.width)});
    canvas_.write(area, pane.lines);
  }

  Canvas& canvas_;
  const Sight& sight_;
  Size usual_;
  std::vector<Panel> tabs_;
  std::vector<Rect> dividers_;
};

}  // namespace

void draw_panes(Canvas& canvas, Rect area, Size usual, const Sight& sight) {
  canvas.write({area.left, area.top + area.height, area.width, 1}, {rule(caption(sight), {}, area.width)});
  Layout(canvas, sight, usual).draw(area);
}

std::vector<Panel> tabs_for(Size size, const Sight& sight) {
  const Plan plan = sight.display.zoomed ? Plan::Compact : plan_for(size);
  if (plan == Plan::Large) return {};
  std::vector tabs{Panel::Lanes,      Panel::Memory, Panel::Pipeline,
                   Panel::Parameters, Panel::Tile,   Panel::Source};
  if (plan == Plan::Tall || plan == Plan::Wide) std::erase(tabs, Panel::Lanes);
  if (plan == Plan::Wide) std::erase(tabs, Panel::Memory);
  if (!moves_data(sight.program())) std::erase(tabs, Panel::Tile);
  if (!sight.display.zoomed) std::erase(tabs, Panel::Source);
  return tabs;
}

Line rule(const Line& title, std::string_view remark, int width) {
  Line line = Line().repeat(U'─', 1, Tone::Rule).add(title).repeat(U'─', 1, Tone::Rule);
  remark = base::trimmed(remark);
  if (!remark.empty()) line.add(" ").add(remark).add(" ");
  return line.clip(width - 1).repeat(U'─', width - line.width(), Tone::Rule);
}

}  // namespace vcop::debugger
