#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "debugger/commands/panes/parts.hpp"
#include "isa/names.hpp"

namespace vcop::debugger {
namespace {

class LaneTable {
 public:
  explicit LaneTable(const PaneContext& context)
      : context_(context), statement_(context.view.position().statement()) {
    if (statement_ != nullptr) {
      read_ = isa::registers_read(statement_->instruction);
      written_ = isa::registers_written(statement_->instruction);
    }
    const isa::Command* command = context.view.run().command;
    if (command == nullptr) return;
    for (const isa::Statement& statement : command->body) {
      used_ |= isa::registers_read(statement.instruction) | isa::registers_written(statement.instruction);
      for (const isa::RegisterName& named : statement.names) {
        // A register may be named again, so the latest name before the present instruction wins.
        std::string& name = names_[named.target.number];
        if (!named.is_spelled || command->origin) continue;
        if (name.empty() || (statement_ != nullptr && &statement <= statement_)) name = named.name;
      }
    }
    for (int v = 0; v < isa::vector_count && command->origin; ++v) {
      names_[v] = context.view.state().kernel_vectors().name_in(isa::VReg(v));
      if (names_[v] == isa::spelled(isa::VReg(v))) names_[v].clear();
    }
  }

  /// Draws all sixteen registers in one column; or else in two; or else as many as fit of those that matter
  /// most.
  Pane draw(Size size) const {
    Pane pane{"Lanes", {}, std::string(base::row(radixes, context_.options.radix).name)};
    std::vector<int> all(isa::vector_count);
    std::iota(all.begin(), all.end(), 0);
    pane.lines = block(all, size.width);
    // Two columns leave no room for names, which in a kernel say more than the unused registers do.
    const isa::Command* command = context_.view.run().command;
    if (std::ssize(pane.lines) > size.height && (command == nullptr || !command->origin)) {
      pane.lines = two_blocks(all, size.width);
    }
    while (std::ssize(pane.lines) > size.height && all.size() > 1) {
      all.erase(
          std::min_element(all.rbegin(), all.rend(), [&](int a, int b) { return rank(a) < rank(b); }).base() -
          1);
      pane.lines = block(all, size.width);
    }
    if (all.size() < isa::vector_count) {
      pane.remark += fmt::format(", {} of {}", all.size(), isa::vector_count);
    }
    pane.lines.resize(std::min<std::size_t>(pane.lines.size(), std::max(size.height, 0)));
    return pane;
  }

 private:
  static constexpr int number_width = 3;  // "V15"

  static bool in(isa::VRegSet set, int v) { return (set >> v & 1) != 0; }
  const isa::Lanes& lanes(int v) const { return context_.view.machine().vectors[v]; }
  std::string text(int v, int lane) const {
    return format_number(lanes(v)[lane], context_.options.radix, isa::lane_bits);
  }

  int rank(int v) const {
    const bool changed = lanes(v) != context_.session.previous_vectors()[v];
    return in(read_ | written_, v) ? 4 : changed ? 3 : in(used_, v) ? 2 : lanes(v) != isa::Lanes{} ? 1 : 0;
  }

  /// The width of the widest value, with the space before it.
  int cell_width(std::span<const int> registers) const {
    std::size_t widest = 1;
    for (const int v : registers) {
      for (int lane = 0; lane < isa::lane_count; ++lane) widest = std::max(widest, text(v, lane).size());
    }
    return static_cast<int>(widest) + 1;
  }
  int least_width(std::span<const int> registers) const {
    return number_width + isa::lane_count * cell_width(registers);
  }

  /// The element of the present store that a lane supplies, if it supplies one.
  std::optional<int> stored_element(int v, int lane) const {
    if (!context_.activity.access() || !context_.activity.access()->is_store) return std::nullopt;
    const auto* store = std::get_if<isa::Store>(&statement_->instruction);
    const int offset = v - (store != nullptr ? store->source : isa::table_register).number;
    const bool pair = store != nullptr && info(store->distribution).registers == 2;
    if (offset != 0 && (offset != 1 || !pair)) return std::nullopt;
    return offset * isa::lane_count + lane;
  }

  Tone tone(int v, int lane) const {
    if (const std::optional<int> element = stored_element(v, lane)) {
      if (element == context_.session.marked_element()) return Tone::Marked;
      if (!context_.activity.access()->is_enabled(*element)) return Tone::Faint;
    }
    if (context_.session.marked_lane() == LanePlace{isa::VReg(v), lane}) return Tone::Marked;
    if (lanes(v)[lane] != context_.session.previous_vectors()[v][lane]) return Tone::Changed;
    return rank(v) == 0 ? Tone::Faint : Tone::Plain;
  }

  StyledLine label(int v, int width) const {
    const Tone tone = in(written_, v) ? Tone::Writing
                      : in(read_, v)  ? Tone::Reading
                      : in(used_, v)  ? Tone::Name
                                      : Tone::Faint;
    StyledLine line(fmt::format("V{}", v), tone);
    if (width > number_width) line.pad(number_width + 1).add(names_[v]).clip(width);
    return line.pad(width);
  }

  /// A heading, and a row for each register. One whose values are too wide takes several.
  StyledLines block(std::span<const int> registers, int width) const {
    int name_width = 0;
    for (const int v : registers) name_width = std::max<int>(name_width, names_[v].size());
    // Names get only what cells of three digits leave, so that the columns seldom move.
    const int spare = width - std::max(least_width(registers), number_width + 4 * isa::lane_count) - 1;
    const int left =
        number_width +
        (name_width > 0 && spare >= std::min(name_width, 4) ? 1 + std::min({name_width, spare, 12}) : 0);
    const int cell = std::clamp((width - left) / isa::lane_count, 2, std::max(cell_width(registers), 7));

    StyledLines lines(1, StyledLine().pad(left));
    for (int lane = 0; lane < isa::lane_count; ++lane) {
      lines[0].add(right_aligned(std::to_string(lane), cell, Tone::Faint));
    }
    for (const int v : registers) {
      int rows = 1;
      while (rows < isa::lane_count && cell_width({&v, 1}) > cell * rows) rows *= 2;
      for (int lane = 0; lane < isa::lane_count; ++lane) {
        if (lane % (isa::lane_count / rows) == 0) {
          lines.push_back(lane == 0 ? label(v, left) : StyledLine().pad(left));
        }
        lines.back().add(right_aligned(text(v, lane), cell * rows, tone(v, lane)));
      }
    }
    return lines;
  }

  StyledLines two_blocks(std::span<const int> all, int width) const {
    constexpr int gap = 2;
    const auto low = all.first(all.size() / 2);
    const auto high = all.subspan(low.size());
    const int spare = width - gap - least_width(low) - least_width(high);
    if (spare < 0) return block(all, width);
    const int left = std::clamp((width - gap) / 2, least_width(low), least_width(low) + spare);
    StyledLines lines = block(low, left);
    const StyledLines right = block(high, width - gap - left);
    for (std::size_t n = 0; n < lines.size(); ++n) lines[n].pad(left + gap).add(right[n]);
    return lines;
  }

  const PaneContext& context_;
  const isa::Statement* statement_;
  isa::VRegSet used_ = 0;
  isa::VRegSet read_ = 0;
  isa::VRegSet written_ = 0;
  std::array<std::string, isa::vector_count> names_;
};

}  // namespace

Pane lanes_pane(const PaneContext& context, Size size) { return LaneTable(context).draw(size); }

}  // namespace vcop::debugger
