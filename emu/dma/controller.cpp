#include "emu/dma/controller.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "base/arithmetic.hpp"
#include "base/warning.hpp"
#include "base/words.hpp"
#include "emu/context.hpp"
#include "emu/ddr/placement.hpp"
#include "emu/dma/copy.hpp"
#include "emu/dma/software_copy.hpp"
#include "isa/descriptors.hpp"

namespace vcop::emu {
namespace {

/// The bursts that the rows of a frame touch, if it starts at `address`.
std::int64_t count_bursts(const Rows& rows, std::int64_t address, std::int64_t burst) {
  const auto of_row = [&](std::int64_t offset) {
    return base::ceil_div((address + offset) % burst + rows.length, burst);
  };
  if (rows.end.strides[0] % burst == 0 && rows.end.strides[1] % burst == 0) {
    return of_row(rows.end.offset) * rows.counts[0] * rows.counts[1];
  }
  std::int64_t sum = 0;
  rows.all_of([&](std::int64_t offset) {
    sum += of_row(offset);
    return true;
  });
  return sum;
}

DdrRows in_ddr(const Rows& rows, std::int64_t address, std::int64_t burst) {
  const auto narrow = [](std::int64_t n) { return static_cast<std::int32_t>(n); };
  return {.address = address + rows.end.offset,
          .bursts = count_bursts(rows, address, burst),
          .length = narrow(rows.length),
          .counts = {narrow(rows.counts[0]), narrow(rows.counts[1])},
          .strides = {narrow(rows.end.strides[0]), narrow(rows.end.strides[1])}};
}

/// Adds a copy to the accounts and to the schedule.
void account(System& system, const Move& move, const std::vector<std::int64_t>& addresses,
             TransferStats& stats) {
  const DmaFigures& figures = system.settings.dma;
  const isa::Descriptor& descriptor = move.descriptor;
  const std::int64_t bytes = descriptor.rows() * descriptor.length;
  Activity activity{.track = channel_of(move), .span = move.span, .tile = move.tile.index()};
  stats.track = activity.track;
  stats.descriptors += 1;
  stats.rows += descriptor.rows();
  stats.bytes += bytes;
  if (stats.by_scalar_core) {
    stats.ddr_bytes += bytes;
    activity.by_scalar_core = true;
    activity.cycles = software_copy_cycles(figures, descriptor);
    system.schedule.add(activity);
    return;
  }

  const std::array ends{Rows::source_of(*system.program, move), Rows::target_of(*system.program, move)};
  for (std::size_t n = 0; n < ends.size(); ++n) {
    const Rows& rows = ends[n];
    if (rows.space == Rows::local) {
      activity.ports |=
          1 << static_cast<int>(info(Memory::region_of(static_cast<PhysicalAddress>(rows.end.offset))).port);
    } else {
      stats.ddr_bytes += bytes;
      // Flat DDR has no rows, and there a frame that is not placed starts on a burst of any size.
      const bool has_address = figures.dram != nullptr || system.program->buffers[rows.space].ddr_address;
      activity.traffic[n] = in_ddr(rows, has_address ? addresses[rows.space] : 0, figures.burst_bytes);
      stats.burst_bytes += activity.traffic[n].bursts * figures.burst_bytes;
    }
  }
  const std::int64_t moves = descriptor.rows() * base::ceil_div(descriptor.length, figures.channel_bytes);
  activity.cycles = moves * figures.channel_cycles;
  system.schedule.add(activity);
}

bool check_rows(System& system, base::Span span, std::int64_t rows) {
  return std::cmp_less_equal(rows, system.allowance) ||
         system.refuse(span, fmt::format("this transfer has {} rows", rows));
}

/// Finds the physical address of a DMA's end, if that is in local memory. False after a fault.
bool locate_end(System& system, const isa::Dma& dma, const isa::Endpoint& end,
                std::optional<PhysicalAddress>& physical) {
  const isa::Buffer& buffer = (*system.program)[end.buffer];
  if (!buffer.is_local()) return true;
  physical = system.machine.memory.locate(buffer.address, isa::Owner::System);
  if (physical) return true;
  const Refusal refusal = system.machine.memory.refusal(buffer.address, isa::Owner::System);
  return system.fault(refusal.name, system.program->source.narrow(dma.span, buffer.name),
                      fmt::format("DMA cannot reach '{}': {}", buffer.name, refusal.message),
                      {{refusal.hint}});
}

/// With the checks on, what goes to a frame must have been set.
template <class Subject>
void warn_of_unset_source(System& system, const Subject& subject, const Move& move) {
  if (!system.settings.check || !move.physical_source ||
      !system.log.wants(subject, base::Warning::UninitRead)) {
    return;
  }
  const Rows rows = Rows::source_of(*system.program, move);
  rows.all_of([&](std::int64_t first) {
    const std::uint8_t* marks = &system.machine.memory.marks()[first];
    const auto* unset = static_cast<const std::uint8_t*>(std::memchr(marks, 0, rows.length));
    if (unset == nullptr) return true;
    const isa::Program& program = *system.program;
    const isa::Address address =
        program[rows.end.buffer].address + first - *move.physical_source + (unset - marks);
    std::vector<base::Note> notes = tile_notes(move.tile);
    notes.push_back({"the first is at " + program.describe(address, rows.end.buffer)});
    system.log.warn(
        subject, base::Warning::UninitRead,
        program.source.diagnose(base::Warning::UninitRead, move.span,
                                "this transfer reads bytes that nothing has set", std::move(notes)));
    return false;
  });
}

/// Moves an APPEND's window to the end of its list, and gives it its rows. Returns the scalar core's write of
/// the new count, or nothing after a fault.
std::optional<Move> place_rows(System& system, const isa::Transfer& append, Tile tile, isa::Window& window) {
  const isa::Program& program = *system.program;
  const isa::Buffer& list = program[append.frame];
  const isa::Buffer& buffer = program[append.buffer];
  const isa::Buffer& count = program[*list.length];
  const std::int64_t added = system.machine.element(program, *append.append_count, 0);
  const std::int64_t held = system.machine.element(program, *list.length, 0);
  const auto refuse = [&](std::string message) -> std::optional<Move> {
    system.fault("list-full", append.span, std::move(message), tile_notes(tile));
    return std::nullopt;
  };
  if (added < 0 || added > buffer.shape[0]) {
    return refuse(fmt::format("'{}' says that '{}' has {}, but it has room for {}",
                              program[*append.append_count].name, buffer.name, base::counted(added, "row"),
                              buffer.shape[0]));
  }
  if (held < 0 || held + added > list.shape[0]) {
    return refuse(fmt::format("'{}' has {} and gains {}, so it needs room for {}, but has room for {}",
                              list.name, base::counted(held, "row"), added, held + added, list.shape[0]));
  }
  if (!fits(held + added, count.type)) {
    return refuse(fmt::format("'{}' needs to count {} rows, which does not fit {}", count.name, held + added,
                              name(count.type)));
  }
  const std::size_t axis = isa::max_rank - list.shape.size();
  window.origin[axis] = held;
  window.shape[axis] = added;
  const isa::Descriptor write{.source = {*list.length},
                              .target = {*list.length},
                              .length = size_of(count.type),
                              .role = isa::Descriptor::Role::Fill,
                              .fill = held + added};
  return Move{.descriptor = write, .span = append.span, .tile = tile};
}

}  // namespace

void DmaController::run(System& system, const isa::Dma& dma, Observers observers) {
  Move move{.descriptor = dma.descriptor, .span = dma.span};
  if (move.descriptor.is_empty() || !locate_end(system, dma, dma.descriptor.source, move.physical_source) ||
      !locate_end(system, dma, dma.descriptor.target, move.physical_target) ||
      !check_rows(system, dma.span, dma.descriptor.rows()) || !check_overlap(system, move) ||
      !hazards_.check_move(system, move)) {
    return;
  }
  warn_of_unset_source(system, dma, move);
  execute(system, move, new_stats({dma.span, dma.allowed, "DMA"}), observers);
  hazards_.note_dma(*system.program, move);
}

void DmaController::run(System& system, const isa::Transfer& transfer, isa::Window window, Tile tile,
                        Observers observers) {
  const isa::Program& program = *system.program;
  const PhysicalAddress physical = system.machine.physical_of(program[transfer.buffer].address);
  std::optional<Move> new_count;
  if (transfer.append_count) {
    new_count = place_rows(system, transfer, tile, window);
    if (!new_count) return;
  }
  moves_.clear();
  std::int64_t rows = 0;
  cut_into_descriptors(program, transfer, window, descriptors_);
  for (const isa::Descriptor& descriptor : descriptors_) {
    Move& move = moves_.emplace_back(Move{.descriptor = descriptor, .span = transfer.span, .tile = tile});
    (transfer.direction == isa::Transfer::Direction::Fetch ? move.physical_target : move.physical_source) =
        physical;
    rows += descriptor.rows();
  }
  if (new_count && !moves_.empty()) moves_.push_back(*new_count);
  const auto is_safe = [&](const Move& move) { return hazards_.check_move(system, move); };
  if (moves_.empty() || !check_rows(system, transfer.span, rows) || !std::ranges::all_of(moves_, is_safe)) {
    return;
  }

  // Outside a block, it waits for VCOP, borrows the memory, and hands it back when it has finished.
  const bool is_alone = tile.block == nullptr;
  const bool borrows =
      is_alone && system.machine.memory.owner(Memory::region_of(physical)) == isa::Owner::Vcop;
  if (is_alone) run(system, isa::Wait{isa::Wait::Unit::Vcop});
  if (borrows) system.schedule.switch_buffers();
  TransferStats& stats = stats_for(program, transfer, tile);
  for (const Move& move : moves_) {
    warn_of_unset_source(system, transfer, move);
    execute(system, move, stats, observers);
  }
  if (stats.by_scalar_core && stats.bytes != 0) warn_of_software_copy(system, transfer);
  if (is_alone) system.schedule.wait_for_dma();
  if (borrows) system.schedule.switch_buffers();
}

void DmaController::run(System& system, const isa::Wait& wait) {
  if (wait.unit == isa::Wait::Unit::Dma) {
    system.schedule.wait_for_dma();
    hazards_.forget_dma();
  } else {
    system.schedule.wait_for_vcop();
    hazards_.forget_commands();
  }
}

void DmaController::run(System& system, const isa::Switch& change) {
  Memory& memory = system.machine.memory;
  Memory::Owners owners = memory.owners();
  for (const isa::RegionInfo& each : isa::regions) {
    isa::Owner& owner = owners[static_cast<int>(each.region)];
    const isa::Owner next = change.owners[static_cast<int>(each.region)].value_or(owner);
    if (std::exchange(owner, next) != next && !hazards_.check_switch(system, each.region, change.span))
      return;
  }
  memory.set_owners(owners);
  system.schedule.switch_buffers();
}

void DmaController::execute(System& system, const Move& move, TransferStats& stats, Observers observers) {
  for (Observer* observer : observers) observer->moving(system.machine, move);
  copy_rows(*system.program, system.machine, move);
  if (system.settings.check && !move.physical_target) drained_.insert(Rows::target_of(*system.program, move));
  system.allowance -= move.descriptor.rows();
  if (frame_addresses_.empty()) frame_addresses_ = frame_addresses(*system.program);
  if (move.descriptor.role == isa::Descriptor::Role::Copy) account(system, move, frame_addresses_, stats);
}

TransferStats& DmaController::new_stats(const TransferStats& stats) {
  stats_.push_back(stats);
  return stats_.edit(stats_.size() - 1);
}

TransferStats& DmaController::stats_for(const isa::Program& program, const isa::Transfer& transfer,
                                        Tile tile) {
  const TransferStats first{transfer.span, transfer.allowed, transfer.keyword(),
                            program[program.storage_of(transfer.frame)].secure};
  if (tile.block == nullptr) return new_stats(first);
  if (std::exchange(block_, tile.block) != tile.block) stats_of_.clear();
  const auto [entry, is_new] = stats_of_.try_emplace(&transfer, stats_.size());
  return is_new ? new_stats(first) : stats_.edit(entry->second);
}

std::int64_t DmaController::bytes_apart_from(const DmaController& other) const {
  return hazards_.bytes_apart_from(other.hazards_) + drained_.bytes_apart_from(other.drained_) +
         stats_.bytes_apart_from(other.stats_);
}

std::int64_t DmaController::ddr_bytes() const {
  std::int64_t sum = 0;
  for (std::size_t n = 0; n < stats_.size(); ++n) sum += stats_[n].ddr_bytes;
  return sum;
}

}  // namespace vcop::emu
