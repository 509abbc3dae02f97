#include "emu/dma/ping_pong.hpp"

#include <algorithm>

namespace vcop::emu {
namespace {

constexpr Cell first_a_cell = Memory::first_cell(isa::Region::IbufLA);
constexpr Cell first_b_cell = Memory::first_cell(isa::Region::IbufLB);

/// For each buffer, whether a store or a transfer of the program may change it.
std::vector<bool> find_written(const isa::Program& program) {
  std::vector<bool> written(program.buffers.size());
  const auto mark = [&](isa::BufferId id) { written[static_cast<std::size_t>(id)] = true; };
  for (const isa::Command* command : program.commands()) {
    for (const isa::Statement& statement : command->body) {
      if (statement.buffer && stage_of(statement.instruction) == isa::Stage::Store) mark(*statement.buffer);
    }
  }
  for (const isa::Step& step : program.steps) {
    if (const auto* dma = std::get_if<isa::Dma>(&step)) mark(dma->descriptor.target.buffer);
    if (const auto* transfer = std::get_if<isa::Transfer>(&step)) {
      if (transfer->direction == isa::Transfer::Direction::Fetch) mark(transfer->buffer);
    }
    if (const auto* block = std::get_if<isa::TileBlock>(&step)) {
      for (const isa::Transfer& fetch : block->fetches) mark(fetch.buffer);
    }
  }
  return written;
}

void copy_cells(const Memory& from, Cell first, Cell count, Memory& to, Cell target) {
  std::copy_n(from.bytes().begin() + first, count, to.bytes().begin() + target);
  std::copy_n(from.marks().begin() + first, count, to.marks().begin() + target);
}

/// VCOP gets the A or the B copies, and the system the others.
void hand_over(Memory& memory, bool b_copies) {
  for (const isa::RegionInfo& each : isa::regions) {
    const bool is_vcops = each.region == isa::Region::Wbuf || is_b_copy(each.region) == b_copies;
    memory.set_owner(each.region, is_vcops ? isa::Owner::Vcop : isa::Owner::System);
  }
}

}  // namespace

/// IBUFL and IBUFH with nothing set but what lasts.
struct PingPong::Image {
  Memory memory;
  /// For IBUFLA and IBUFHA, how many bytes from the start the buffers take.
  std::array<Cell, 2> used{};
};

void PingPong::begin_block(System& system, const std::vector<isa::BufferId>& supplied) {
  const isa::Program& program = *system.program;
  Memory& memory = system.machine.memory;
  if (!image_) {
    const auto image = std::make_shared<Image>();
    apply_fill(system.settings.fill, 0, image->memory.bytes());
    const std::vector<bool> written = find_written(program);
    for (std::size_t n = 0; n < program.buffers.size(); ++n) {
      const isa::Buffer& buffer = program.buffers[n];
      if (!buffer.is_local() || buffer.region() == isa::Region::Wbuf) continue;
      const Cell first = Memory::flat_cell(buffer.address);
      const auto bytes = static_cast<Cell>(buffer.bytes());
      const bool has_contents =
          !buffer.contents.empty() || std::ranges::count(supplied, static_cast<isa::BufferId>(n)) != 0;
      if (has_contents && !written[n]) copy_cells(memory, first, bytes, image->memory, first);
      if (first < first_b_cell) {
        Cell& used = image->used[(first - first_a_cell) / Memory::page_bytes];
        used = std::max(used, first % Memory::page_bytes + bytes);
      }
    }
    image_ = image;
  }
  for (const Cell copy : {first_a_cell, first_b_cell}) {
    copy_cells(image_->memory, first_a_cell, first_b_cell - first_a_cell, memory, copy);
  }
  memory.set_view(isa::View::Aliased);
}

void PingPong::begin_tile(System& system, std::size_t tile) const {
  const bool b_copies = !system.settings.single_buffer && tile % 2 == 1;
  Memory& memory = system.machine.memory;
  hand_over(memory, b_copies);
  for (Cell half = 0; half < 2; ++half) {
    const Cell offset = half * Memory::page_bytes;
    copy_cells(image_->memory, first_a_cell + offset, image_->used[half], memory,
               (b_copies ? first_b_cell : first_a_cell) + offset);
  }
}

void PingPong::end_block(System& system) const {
  Memory& memory = system.machine.memory;
  copy_cells(image_->memory, first_a_cell, Memory::size - first_a_cell, memory, first_a_cell);
  memory.set_view(isa::View::Flat);
  for (const isa::RegionInfo& each : isa::regions) memory.set_owner(each.region, isa::Owner::Vcop);
}

}  // namespace vcop::emu
