#include "emu/dma/ping_pong.hpp"

#include <algorithm>
#include <cstring>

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

/// The buffer in IBUFL or IBUFH that the first FETCH of every tile fills whole; or null.
const isa::Buffer* find_refilled(const isa::Program& program, const isa::TileBlock& block) {
  if (block.fetches.empty()) return nullptr;
  const isa::Transfer& fetch = block.fetches.front();
  const isa::Buffer& buffer = program[fetch.buffer];
  const auto moves_origin = [](const isa::Column& column) { return column.slot < isa::max_rank; };
  const bool is_whole = fetch.window.shape == isa::padded(buffer.shape) && fetch.window.at == isa::Extent{} &&
                        std::ranges::all_of(fetch.columns, moves_origin) && fetch.late_slots.empty() &&
                        buffer.tables == 0;
  return is_whole && buffer.region() != isa::Region::Wbuf && !is_b_copy(buffer.region()) ? &buffer : nullptr;
}

/// VCOP gets the A or the B copies, and the system the others.
constexpr Memory::Owners owners_with(bool b_copies) {
  Memory::Owners owners{};
  for (const isa::RegionInfo& each : isa::regions) {
    const bool is_vcops = each.region == isa::Region::Wbuf || is_b_copy(each.region) == b_copies;
    owners[static_cast<int>(each.region)] = is_vcops ? isa::Owner::Vcop : isa::Owner::System;
  }
  return owners;
}
constexpr std::array tile_owners{owners_with(false), owners_with(true)};

/// Without the checks, only `uninit-bins` looks at marks while a program runs.
bool reads_ibuf_marks(const System& system, const isa::TileBlock& block) {
  const auto may_count_in_ibuf = [&](const isa::Statement& statement) {
    return std::holds_alternative<isa::HistLoad>(statement.instruction) &&
           (!statement.buffer || (*system.program)[*statement.buffer].region() != isa::Region::Wbuf);
  };
  return system.settings.check || std::ranges::any_of(block.commands, [&](const isa::Command& command) {
           return std::ranges::any_of(command.body, may_count_in_ibuf);
         });
}

}  // namespace

/// IBUFL and IBUFH with nothing set but what lasts.
struct PingPong::Image {
  /// Bytes that are not simply the fill. A later patch covers an earlier one.
  struct Patch {
    PhysicalAddress first = 0;
    std::vector<std::uint8_t> bytes;
    std::vector<std::uint8_t> marks;
  };

  std::uint8_t fill = 0;
  std::vector<Patch> patches;
  /// For IBUFLA and IBUFHA, how many bytes from the start the buffers take.
  std::array<PhysicalAddress, 2> used{};

  Image(const System& system, const std::vector<isa::BufferId>& supplied) : fill(system.settings.fill.byte) {
    if (system.settings.fill.seed) {
      const std::vector<std::uint8_t> zeros(Memory::size);
      apply_fill(system.settings.fill, 0, patches.emplace_back(Patch{0, zeros, zeros}).bytes);
    }
    const isa::Program& program = *system.program;
    const std::vector<bool> written = find_written(program);
    for (std::size_t n = 0; n < program.buffers.size(); ++n) {
      const isa::Buffer& buffer = program.buffers[n];
      if (!buffer.is_local() || buffer.region() == isa::Region::Wbuf) continue;
      const PhysicalAddress first = Memory::flat_physical(buffer.address);
      const auto bytes = static_cast<PhysicalAddress>(buffer.bytes());
      const bool has_contents =
          !buffer.contents.empty() || std::ranges::count(supplied, static_cast<isa::BufferId>(n)) != 0;
      if (has_contents && !written[n]) keep(system.machine.memory, first, bytes);
      if (first < b_copies_start) {
        PhysicalAddress& taken = used[(first - a_copies_start) / Memory::page_bytes];
        taken = std::max(taken, first % Memory::page_bytes + bytes);
      }
    }
  }

  void keep(const Memory& memory, PhysicalAddress first, PhysicalAddress count) {
    const auto bytes = memory.bytes().subspan(first, count);
    const auto marks = memory.marks().subspan(first, count);
    patches.push_back({first, {bytes.begin(), bytes.end()}, {marks.begin(), marks.end()}});
  }

  /// Puts `count` bytes from `first`, and their marks, at `target`.
  void restore(PhysicalAddress first, PhysicalAddress count, Memory& memory, PhysicalAddress target) const {
    std::memset(memory.bytes().data() + target, fill, count);
    memory.mark(target, count, false);
    for (const Patch& patch : patches) {
      const PhysicalAddress from = std::max(first, patch.first);
      const auto length =
          std::min<std::ptrdiff_t>(first + count, patch.first + std::ssize(patch.bytes)) - from;
      if (length <= 0) continue;
      std::copy_n(&patch.bytes[from - patch.first], length, &memory.bytes()[target + from - first]);
      if (!memory.keeps_marks(target)) continue;
      std::copy_n(&patch.marks[from - patch.first], length, &memory.marks()[target + from - first]);
    }
  }
};

void PingPong::begin_block(System& system, const isa::TileBlock& block,
                           const std::vector<isa::BufferId>& supplied, bool is_hurried) {
  if (!image_) image_ = std::make_shared<Image>(system, supplied);
  refilled_ = find_refilled(*system.program, block);
  Memory& memory = system.machine.memory;
  memory.keep_ibuf_marks(!is_hurried || reads_ibuf_marks(system, block));
  for (const PhysicalAddress copy : {a_copies_start, b_copies_start}) {
    image_->restore(a_copies_start, b_copies_start - a_copies_start, memory, copy);
  }
  memory.set_view(isa::View::Aliased);
}

void PingPong::begin_tile(System& system, std::size_t tile, bool is_hurried) const {
  const bool b_copies = !system.settings.single_buffer && tile % 2 == 1;
  Memory& memory = system.machine.memory;
  memory.set_owners(tile_owners[b_copies ? 1 : 0]);
  const auto restore = [&](PhysicalAddress first, PhysicalAddress end) {
    if (first < end)
      image_->restore(first, end - first, memory, first + (b_copies ? b_copies_start - a_copies_start : 0));
  };
  const bool spares = is_hurried && refilled_ != nullptr;
  const PhysicalAddress spared = spares ? Memory::flat_physical(refilled_->address) : 0;
  const PhysicalAddress spared_end = spares ? spared + static_cast<PhysicalAddress>(refilled_->bytes()) : 0;
  for (PhysicalAddress half = 0; half < 2; ++half) {
    const PhysicalAddress first = a_copies_start + half * Memory::page_bytes;
    const PhysicalAddress end = first + image_->used[half];
    restore(first, std::min(end, spared));
    restore(std::max(first, spared_end), end);
  }
}

void PingPong::unset_first_fetch(System& system) const {
  if (refilled_ == nullptr) return;
  image_->restore(Memory::flat_physical(refilled_->address), static_cast<PhysicalAddress>(refilled_->bytes()),
                  system.machine.memory, system.machine.physical_of(refilled_->address));
}

void PingPong::end_block(System& system) const {
  Memory& memory = system.machine.memory;
  memory.keep_ibuf_marks(true);
  image_->restore(a_copies_start, Memory::size - a_copies_start, memory, a_copies_start);
  memory.set_view(isa::View::Flat);
  Memory::Owners owners{};
  owners.fill(isa::Owner::Vcop);
  memory.set_owners(owners);
}

}  // namespace vcop::emu
