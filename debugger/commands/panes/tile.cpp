#include <algorithm>

#include <fmt/format.h>

#include "debugger/commands/panes/parts.hpp"
#include "isa/descriptors.hpp"

namespace vcop::debugger {
namespace {

StyledLine owner_row(const emu::Memory& memory, isa::Owner owner) {
  StyledLine row = StyledLine(name(owner), Tone::Name).pad(7).add("owns");
  const int empty = row.width();
  for (const isa::RegionInfo& region : isa::regions) {
    if (memory.owner(region.region) == owner) {
      row.add(" ").add(region.name, owner == isa::Owner::Vcop ? Tone::Good : Tone::Plain);
    }
  }
  return row.width() == empty ? row.add(" nothing", Tone::Faint) : row;
}

std::string endpoint_name(const isa::Program& program, const isa::Endpoint& end) {
  const isa::Buffer& buffer = program[end.buffer];
  const auto index = buffer.index_at(end.offset);
  return index ? element_name(buffer, *index) : fmt::format("{} + {}", buffer.name, end.offset);
}

StyledLine descriptor_row(const isa::Program& program, std::string_view kind,
                          const isa::Descriptor& descriptor, bool is_present) {
  using Role = isa::Descriptor::Role;
  const auto& [source, target, length, counts, role, fill] = descriptor;
  StyledLine row =
      StyledLine(role == Role::Copy ? kind : "border", is_present ? Tone::Reading : Tone::Name).pad(7);
  row.add(fmt::format("{} → {}, {} B x {}",
                      role == Role::Fill ? std::to_string(fill) : endpoint_name(program, source),
                      endpoint_name(program, target), length, counts[0]));
  if (counts[1] != 1) row.add(fmt::format(" x {}", counts[1]));
  const auto is_secure = [&](const isa::Endpoint& end) {
    return program[program.storage_of(end.buffer)].secure;
  };
  if (role == Role::Copy && (is_secure(source) || is_secure(target))) row.add(", in software", Tone::Bad);
  row.add(fmt::format(", strides {} → {}", source.strides[0], target.strides[0]), Tone::Faint);
  if (counts[1] != 1) row.add(fmt::format(" and {} → {}", source.strides[1], target.strides[1]), Tone::Faint);
  return row;
}

void add_descriptor_rows(StyledLines& rows, const PaneContext& context, const isa::Transfer& transfer,
                         std::size_t tile) {
  const std::string_view kind = transfer.direction == isa::Transfer::Direction::Fetch ? "FETCH" : "DRAIN";
  for (const isa::Descriptor& descriptor : isa::descriptors(context.program(), transfer, tile)) {
    rows.push_back(
        descriptor_row(context.program(), kind, descriptor, &transfer == context.view.position().transfer()));
  }
}

}  // namespace

std::string tile_counters(const emu::Tile& tile) {
  const std::vector<std::int64_t> values = tile.block->counters_at(tile.number);
  std::string text;
  for (std::size_t n = 0; n < values.size(); ++n) {
    const isa::TileCounter& counter = tile.block->counters[n];
    text += fmt::format("{}{} {}/{}", n == 0 ? "" : ", ", counter.name, values[n], counter.count);
  }
  return text;
}

Pane tile_pane(const PaneContext& context, Size size) {
  const State& position = context.view.position();
  const emu::Memory& memory = position.machine().memory;
  const emu::Tile tile = position.tile();
  StyledLines rows;
  if (tile.block != nullptr) {
    StyledLine& row = rows.emplace_back(StyledLine("tile", Tone::Name).pad(7));
    row.add(fmt::format("{}/{}: {} ", tile.number, tile.block->tile_count(), tile_counters(tile)));
    row.add(progress_bar(tile.number, tile.block->tile_count(), std::min(size.width - row.width(), 30)));
  }
  StyledLine owners = owner_row(memory, isa::Owner::Vcop);
  const StyledLine system = owner_row(memory, isa::Owner::System);
  if (owners.width() + 3 + system.width() <= size.width) {
    rows.push_back(owners.add("   ").add(system));
  } else {
    rows.insert(rows.end(), {owners, system});
  }

  if (tile.block != nullptr) {
    for (const isa::Transfer& fetch : tile.block->fetches) {
      add_descriptor_rows(rows, context, fetch, tile.number);
    }
    for (const isa::Transfer& drain : tile.block->drains) {
      add_descriptor_rows(rows, context, drain, tile.number);
    }
  } else if (position.transfer() != nullptr) {
    add_descriptor_rows(rows, context, *position.transfer(), 0);
  } else if (const auto* dma = std::get_if<isa::Dma>(position.program_step())) {
    rows.push_back(descriptor_row(context.program(), "DMA", dma->descriptor, true));
  }
  Pane pane{"Tile", {}, memory.view() == isa::View::Flat ? "flat view" : "aliased view"};
  flow(pane, std::move(rows), size, 72);
  return pane;
}

}  // namespace vcop::debugger
