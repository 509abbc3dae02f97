#include "isa/print/step_text.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <fmt/format.h>

#include "isa/print/column_fit.hpp"
#include "isa/print/formula_text.hpp"

namespace vcop::isa::print {
namespace {

/// The last `rank` of the four numbers that start at a window's `first_slot`, and any before them that is not
/// `usual`.
std::string coordinates(const Program& program, const Transfer& transfer, const TileBlock* block,
                        std::size_t first_slot, std::size_t rank, std::int64_t usual) {
  Window window = transfer.window;
  std::vector<std::string> parts;
  for (std::size_t d = 0; d < max_rank; ++d) {
    std::string text = std::to_string(window.slot(first_slot + d));
    const auto column = std::ranges::find(transfer.columns, first_slot + d, &Column::slot);
    if (column != transfer.columns.end() && !column->values.empty()) {
      text = fitted_expression(std::vector<std::int64_t>(column->values.begin(), column->values.end()),
                               counters_of(block));
    }
    const auto late = std::ranges::find(transfer.late_slots, first_slot + d, &LateSlot::slot);
    if (late != transfer.late_slots.end()) text = expression_text(late->value, program, block);
    if (d + rank >= max_rank || !parts.empty() || text != std::to_string(usual)) parts.push_back(text);
  }
  return "[" + joined(parts) + "]";
}

std::string endpoint_text(const Program& program, const Endpoint& end) {
  return fitted_expression(std::array{end.offset}, {}, program[end.buffer].name);
}

}  // namespace

std::string to_text(const RepeatWord& repeat) { return fmt::format("VCTRL {}, RPT_END", repeat.repeats); }

std::string to_text(const LoopWord& loop) {
  return fmt::format("VLOOP {}, CL#: {}, PL#: {}", name(loop.kind), loop.length, loop.block_words);
}

std::string to_text(const Program& program, const Transfer& transfer, const TileBlock* block) {
  const Buffer& frame = program[transfer.frame];
  const Buffer& buffer = program[transfer.buffer];
  if (transfer.append_count) {
    return fmt::format("APPEND {}, {}, COUNT: {}", buffer.name, frame.name,
                       program[*transfer.append_count].name);
  }
  const std::size_t rank = buffer.shape.size();
  const auto varies = [&](std::size_t group) {
    const auto is_in_group = [&](const auto& varying) { return varying.slot / max_rank == group; };
    return std::ranges::any_of(transfer.columns, is_in_group) ||
           std::ranges::any_of(transfer.late_slots, is_in_group);
  };
  const std::string window = frame.name + coordinates(program, transfer, block, 0, frame.shape.size(), 0);
  const bool fetch = transfer.direction == Transfer::Direction::Fetch;
  const bool inside = transfer.window.at != Extent() || varies(2);
  const bool part = transfer.window.shape != padded(buffer.shape) || varies(1) || inside;

  std::string text = fetch ? fmt::format("FETCH {}, {}", window, buffer.name)
                           : fmt::format("DRAIN {}, {}", buffer.name, window);
  if (transfer.replicate) text += ", BORDER: replicate";
  if (!transfer.replicate && transfer.border != 0) text += fmt::format(", BORDER: {}", transfer.border);
  if (part) text += ", SHAPE: " + coordinates(program, transfer, block, max_rank, rank, 1);
  if (inside) text += ", AT: " + coordinates(program, transfer, block, 2 * max_rank, rank, 0);
  return text;
}

std::string to_text(const Program& program, const Descriptor& descriptor) {
  const bool fill = descriptor.role == Descriptor::Role::Fill;
  std::string text =
      fill ? fmt::format("FILL {}", descriptor.fill) : "DMA " + endpoint_text(program, descriptor.source);
  text += fmt::format(", {}, LEN: {}", endpoint_text(program, descriptor.target), descriptor.length);
  for (int d = 0; d < 2; ++d) {
    const std::int64_t from = descriptor.source.strides[d];
    const std::int64_t to = descriptor.target.strides[d];
    if (descriptor.counts[d] == 1 && from == 0 && to == 0) continue;
    const char* level = d == 0 ? "" : "2";
    text += fmt::format(", COUNT{}: {}", level, descriptor.counts[d]);
    if (!fill) text += fmt::format(", SRC_STRIDE{}: {}", level, from);
    text += fmt::format(", DST_STRIDE{}: {}", level, to);
  }
  return text;
}

std::string to_text(const Wait& wait) { return fmt::format("WAIT {}", name(wait.unit)); }

std::string to_text(const Switch& change) {
  std::vector<std::string> parts;
  for (const RegionInfo& memory : regions) {
    const std::optional<Owner>& owner = change.owners[static_cast<int>(memory.region)];
    if (owner) parts.push_back(fmt::format("{}: {}", memory.name, name(*owner)));
  }
  return "SWITCH " + joined(parts);
}

std::string to_text(const SetView& change) { return fmt::format("VIEW {}", name(change.view)); }

std::string to_text(const SelectCores& select) {
  return select.only ? fmt::format(".core {}", *select.only) : ".endcore";
}

std::string to_text(const Program& program, const TileBlock& block) {
  std::vector<std::string> parts;
  parts.reserve(block.counters.size());
  for (const TileCounter& counter : block.counters) {
    parts.push_back(
        fmt::format("{}: {}", counter.name,
                    expression_text(counter.late_count.value_or(counter.count), program, nullptr)));
  }
  if (block.split) parts.emplace_back("SPLIT");
  return ".tiles " + joined(parts);
}

std::string type_and_shape(const Buffer& buffer) {
  const std::string shape = base::format_shape(buffer.shape);
  return buffer.kind == Buffer::Kind::View ? shape : fmt::format("{}, {}", name(buffer.type), shape);
}

std::string attributes(const Program& program, const Buffer& buffer) {
  return joined(
      {buffer.input ? "in" : "", buffer.output ? "out" : "", buffer.circular ? "circular" : "",
       buffer.scratch ? "scratch" : "", buffer.state ? "state" : "", buffer.secure ? "secure" : "",
       buffer.ddr_address ? fmt::format("at: {:#x}", *buffer.ddr_address) : "",
       buffer.slack != Slack() ? fmt::format("slack: [{}, {}]", buffer.slack.before, buffer.slack.after) : "",
       buffer.tables != 0 ? fmt::format("tables: {}", buffer.tables) : "",
       buffer.length ? (buffer.length_in_rows ? "rows: " : "length: ") + program[*buffer.length].name : ""});
}

}  // namespace vcop::isa::print
