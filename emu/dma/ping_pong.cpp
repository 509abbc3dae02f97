#include "emu/dma/ping_pong.hpp"

#include <algorithm>

namespace vcop::emu {
namespace {

constexpr PhysicalAddress a_copies_start = Memory::physical_start(isa::Region::IbufLA);
constexpr PhysicalAddress b_copies_start = Memory::physical_start(isa::Region::IbufLB);

/// For each buffer, whether a store or a transfer of the program may change it.
std::vector<bool> find_written(const isa::Program& program) {
  std::vector<bool> written(program.buffers.size());
  const auto mark = [&](isa::BufferId id) { written[static_cast<std::size_t>(id)] = true; };
  for (const isa::Command* command : program.commands()) {
    for (const isa::Statement& statement : command->body) {
      if (statement.buffer && isa::is_store(statement.instruction)) mark(*statement.buffer);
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

void copy_bytes(const Memory& from, PhysicalAddress first, PhysicalAddress count, Memory& to,
                PhysicalAddress target) {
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
  std::array<PhysicalAddress, 2> used{};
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
      const PhysicalAddress first = Memory::flat_physical(buffer.address);
      const auto bytes = static_cast<PhysicalAddress>(buffer.bytes());
      const bool has_contents =
          !buffer.contents.empty() || std::ranges::count(supplied, static_cast<isa::BufferId>(n)) != 0;
      if (has_contents && !written[n]) copy_bytes(memory, first, bytes, image->memory, first);
      if (first < b_copies_start) {
        PhysicalAddress& used = image->used[(first - a_copies_start) / Memory::page_bytes];
        used = std::max(used, first % Memory::page_bytes + bytes);
      }
    }
    image_ = image;
  }
  for (const PhysicalAddress copy : {a_copies_start, b_copies_start}) {
    copy_bytes(image_->memory, a_copies_start, b_copies_start - a_copies_start, memory, copy);
  }
  memory.set_view(isa::View::Aliased);
}

void PingPong::begin_tile(System& system, std::size_t tile) const {
  const bool b_copies = !system.settings.single_buffer && tile % 2 == 1;
  Memory& memory = system.machine.memory;
  hand_over(memory, b_copies);
  for (PhysicalAddress half = 0; half < 2; ++half) {
    const PhysicalAddress offset = half * Memory::page_bytes;
    copy_bytes(image_->memory, a_copies_start + offset, image_->used[half], memory,
               (b_copies ? b_copies_start : a_copies_start) + offset);
  }
}

void PingPong::end_block(System& system) const {
  Memory& memory = system.machine.memory;
  copy_bytes(image_->memory, a_copies_start, Memory::size - a_copies_start, memory, a_copies_start);
  memory.set_view(isa::View::Flat);
  for (const isa::RegionInfo& each : isa::regions) memory.set_owner(each.region, isa::Owner::Vcop);
}

}  // namespace vcop::emu
