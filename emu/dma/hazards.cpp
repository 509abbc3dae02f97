#include "emu/dma/hazards.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "emu/context.hpp"
#include "isa/descriptors.hpp"
#include "isa/overlap.hpp"

namespace vcop::emu {
namespace {

/// The latest of `moves` whose end, as `end_of` gives it, shares a byte with `rows`.
const Move& find_culprit(const isa::Program& program, const SharedVector<Move>& moves, const Rows& rows,
                         Rows (*end_of)(const isa::Program&, const Move&)) {
  ByteSet touched;
  touched.insert(rows);
  std::size_t n = moves.size() - 1;
  while (!touched.intersects(end_of(program, moves[n]))) --n;
  return moves[n];
}

/// The frame's ends of a stage's descriptors, for one tile.
struct FrameRows {
  const isa::Transfer* transfer;
  Rows rows;
};

std::vector<FrameRows> frame_rows(const isa::Program& program, const std::vector<const isa::Transfer*>& stage,
                                  std::size_t tile) {
  std::vector<FrameRows> list;
  for (const isa::Transfer* transfer : stage) {
    for (const isa::Descriptor& descriptor : descriptors(program, *transfer, tile)) {
      const bool fetches = transfer->direction == isa::Transfer::Direction::Fetch;
      list.push_back({transfer, (fetches ? Rows::source_of : Rows::target_of)(program, {descriptor})});
    }
  }
  return list;
}

/// The transfers of `stage` whose frame a transfer of `other` uses too.
std::vector<const isa::Transfer*> sharing_frames(const isa::Program& program,
                                                 const std::vector<isa::Transfer>& stage,
                                                 const std::vector<isa::Transfer>& other) {
  std::set<isa::BufferId> frames;
  for (const isa::Transfer& transfer : other) frames.insert(program.storage_of(transfer.frame));
  std::vector<const isa::Transfer*> list;
  for (const isa::Transfer& transfer : stage) {
    if (frames.contains(program.storage_of(transfer.frame))) list.push_back(&transfer);
  }
  return list;
}

/// Where an APPEND's rows land is not known beforehand, so no tile may fetch any of its list, or the count.
bool check_lists(System& system, const isa::TileBlock& block) {
  const isa::Program& program = *system.program;
  for (const isa::Transfer& append : block.drains) {
    if (!append.append_count) continue;
    for (const isa::Transfer& fetch : block.fetches) {
      const isa::BufferId fetched = program.storage_of(fetch.frame);
      if (fetched != program.storage_of(append.frame) &&
          fetched != program.storage_of(*program[append.frame].length)) {
        continue;
      }
      return system.fault(
          "dma-race", fetch.span,
          fmt::format("this fetches '{}', which the same block changes by appending",
                      program[fetch.frame].name),
          {{"tiles overlap in time; fetch it in a later block", program.source.place(append.span)}});
    }
  }
  return true;
}

bool claim_ends(System& system, const Move& move) {
  // Only the count of a list is ever filled in a frame.
  const bool counts_in_turn = move.descriptor.role == isa::Descriptor::Role::Fill &&
                              move.tile.block != nullptr && move.tile.block->split;
  return system.claim(Claim::Use::Read, Rows::source_of(*system.program, move), move.span, move.tile) &&
         system.claim(counts_in_turn ? Claim::Use::Append : Claim::Use::Write,
                      Rows::target_of(*system.program, move), move.span, move.tile);
}

}  // namespace

void Hazards::note_dma(const isa::Program& program, const Move& move) {
  const auto channel = static_cast<std::size_t>(channel_of(move));
  moves_.push_back(move);
  read_[channel].insert(Rows::source_of(program, move));
  written_[channel].insert(Rows::target_of(program, move));
  for (const std::optional<PhysicalAddress> physical : {move.physical_source, move.physical_target}) {
    if (physical) transfers_[static_cast<int>(Memory::region_of(*physical))] = move.span;
  }
}

void Hazards::note_command(const Memory& memory, const CommandRun& run) {
  for (const isa::Statement& statement : run.command->body) {
    const std::optional<isa::MemoryOperand> operand = memory_operand(statement.instruction);
    if (!operand) continue;
    if (const auto physical = memory.locate(isa::Base::decode(run.parameters.pair(operand->base)).address)) {
      commands_[static_cast<int>(Memory::region_of(*physical))] = run.command->span;
    }
  }
}

void Hazards::forget_dma() {
  moves_.clear();
  read_ = written_ = {};
  transfers_ = {};
}

bool Hazards::is_being_written(const isa::Program& program, isa::BufferId frame, std::int64_t offset,
                               std::int64_t length) const {
  return std::ranges::any_of(written_, [&](const ByteSet& written) {
    return written.intersects(static_cast<int>(program.storage_of(frame)), offset, length);
  });
}

bool Hazards::check_move(System& system, const Move& move) const {
  if (system.cores > 1 && !claim_ends(system, move)) return false;
  if (moves_.size() == 0) return true;
  const isa::Program& program = *system.program;
  const auto race = [&](const Rows& rows, auto end_of, std::string_view uses, std::string_view earlier_uses) {
    const Move& earlier = find_culprit(program, moves_, rows, end_of);
    std::vector<base::Note> notes = tile_notes(move.tile);
    notes.push_back({"put WAIT DMA after this transfer", program.source.place(earlier.span)});
    return system.fault("dma-race", move.span,
                        fmt::format("this transfer {} bytes of '{}' that an earlier one may still be {}",
                                    uses, program[rows.end.buffer].name, earlier_uses),
                        std::move(notes));
  };
  const Rows source = Rows::source_of(program, move);
  const Rows target = Rows::target_of(program, move);
  for (const ByteSet& written : written_) {
    if (written.intersects(source)) return race(source, Rows::target_of, "reads", "writing");
  }
  // One channel keeps its writes in order, but nothing orders the two channels.
  const auto other = static_cast<std::size_t>(channel_of(move) == Track::Fetch ? Track::Drain : Track::Fetch);
  if (read_[other].intersects(target)) {
    return race(target, Rows::source_of, "overwrites", "reading");
  }
  return true;
}

bool Hazards::check_switch(System& system, isa::Region region, base::Span span) const {
  const std::optional<base::Span>& transfer = transfers_[static_cast<int>(region)];
  const std::optional<base::Span>& command = commands_[static_cast<int>(region)];
  if (!transfer && !command) return true;
  const std::string_view user = transfer ? "transfer" : "command";
  return system.fault(
      "dma-race", span,
      fmt::format("{} changes hands while a {} may still be using it", info(region).name, user),
      {{fmt::format("put WAIT {} after this {}", transfer ? "DMA" : "VCOP", user),
        system.program->source.place(transfer ? *transfer : *command)}});
}

std::int64_t Hazards::bytes_apart_from(const Hazards& other) const {
  std::int64_t bytes = moves_.bytes_apart_from(other.moves_);
  for (std::size_t channel = 0; channel < read_.size(); ++channel) {
    bytes += read_[channel].bytes_apart_from(other.read_[channel]) +
             written_[channel].bytes_apart_from(other.written_[channel]);
  }
  return bytes;
}

bool check_tiles(System& system, const isa::TileBlock& block) {
  const isa::Program& program = *system.program;
  if (!check_lists(system, block)) return false;
  const std::array stages{sharing_frames(program, block.fetches, block.drains),
                          sharing_frames(program, block.drains, block.fetches)};
  if (stages[0].empty()) return true;

  // Each stage of a tile is held against the other stage of this core's tiles before it. Claims finds
  // the races with other cores' tiles.
  std::array<ByteSet, 2> before;
  std::uint64_t rows = 0;
  const isa::TileRange tiles = system.tiles_of(block);
  for (std::size_t tile = tiles.first; tile < tiles.end && rows <= system.allowance; ++tile) {
    const std::array now{frame_rows(program, stages[0], tile), frame_rows(program, stages[1], tile)};
    for (int stage = 0; stage < 2; ++stage) {
      for (const FrameRows& part : now[stage]) {
        rows += part.rows.counts[0] * part.rows.counts[1];
        if (!before[1 - stage].intersects(part.rows)) continue;
        std::vector<base::Note> notes = tile_notes({&block, tile});
        notes.push_back({"tiles overlap in time; drain into another frame, or use two blocks"});
        return system.fault("dma-race", part.transfer->span,
                            fmt::format("this tile {} bytes of '{}' that another tile of the block {}",
                                        stage == 0 ? "fetches" : "drains", program[part.transfer->frame].name,
                                        stage == 0 ? "drains" : "fetches"),
                            std::move(notes));
      }
    }
    for (int stage = 0; stage < 2; ++stage) {
      for (const FrameRows& part : now[stage]) before[stage].insert(part.rows);
    }
  }
  return true;
}

bool check_overlap(System& system, const Move& move) {
  const isa::Program& program = *system.program;
  if (isa::find_overlap(program, move.descriptor) != isa::Overlap::Unknown) return true;
  const Rows target = Rows::target_of(program, move);
  ByteSet written;
  const bool are_apart = target.all_of([&](std::int64_t offset) {
    const bool is_new = !written.intersects(target.space, offset, target.length);
    written.insert(target.space, offset, target.length);
    return is_new;
  });
  if (are_apart && !written.intersects(Rows::source_of(program, move))) return true;
  system.log.fault(isa::diagnose_overlap(program, move.descriptor, move.span,
                                         are_apart ? isa::Overlap::Source : isa::Overlap::Rows,
                                         base::Severity::Fault));
  return false;
}

}  // namespace vcop::emu
