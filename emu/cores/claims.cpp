#include "emu/cores/claims.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "emu/context.hpp"

namespace vcop::emu {
namespace {

constexpr std::array claim_uses{Claim::Use::Read, Claim::Use::Write, Claim::Use::Append};

constexpr bool uses_clash(Claim::Use a, Claim::Use b) { return a != b || a == Claim::Use::Write; }

constexpr std::string_view verb_of(Claim::Use use) { return use == Claim::Use::Read ? "reads" : "writes"; }

std::vector<bool> find_written_frames(const isa::Program& program) {
  std::vector<bool> written(program.buffers.size());
  const auto mark = [&](isa::BufferId id) {
    written[static_cast<std::size_t>(program.storage_of(id))] = true;
  };
  const auto mark_drained = [&](const isa::Transfer& transfer) {
    if (transfer.direction == isa::Transfer::Direction::Drain) mark(transfer.frame);
    if (transfer.append_count) mark(*program[transfer.frame].length);
  };
  for (const isa::Step& step : program.steps) {
    if (const auto* dma = std::get_if<isa::Dma>(&step)) mark(dma->descriptor.target.buffer);
    if (const auto* transfer = std::get_if<isa::Transfer>(&step)) mark_drained(*transfer);
    if (const auto* block = std::get_if<isa::TileBlock>(&step)) {
      for (const isa::Transfer& drain : block->drains) mark_drained(drain);
    }
  }
  return written;
}

/// "dst[3, 0]": the first element that both claims touch, in the shape that `claim` sees.
std::string first_common_element(const isa::Program& program, const Claim& claim, const ByteSet& others) {
  const Rows& rows = claim.rows;
  std::int64_t byte = 0;
  rows.all_of([&](std::int64_t first) {
    if (!others.intersects(rows.space, first, rows.length)) return true;
    for (byte = first; !others.intersects(rows.space, byte, 1);) ++byte;
    return false;
  });
  const isa::Buffer& frame = program[rows.end.buffer];
  return frame.name + base::format_position(frame.shape, byte / size_of(frame.type));
}

/// `list` has a claim of that `use` which shares a byte with `claim`.
base::Diagnostic diagnose_race(const isa::Program& program, const Claim& claim,
                               const SharedVector<Claim>& list, Claim::Use use) {
  ByteSet touched;
  touched.insert(claim.rows);
  std::size_t n = list.size() - 1;
  while (list[n].use != use || !touched.intersects(list[n].rows)) --n;
  const Claim& other = list[n];
  ByteSet theirs;
  theirs.insert(other.rows);

  const std::string in_tile =
      other.tile.block == nullptr ? "" : ", in the tile " + other.tile.block->describe(other.tile.number);
  const auto is_split = [](const Claim& one) { return one.tile.block != nullptr && one.tile.block->split; };
  std::vector<base::Note> notes = tile_notes(claim.tile);
  notes.push_back({fmt::format("core {} {} it here{}", other.core, verb_of(use), in_tile),
                   program.source.place(other.span)});
  notes.push_back(
      {is_split(claim) && is_split(other) ? "the tiles of a SPLIT block must be independent"
       : claim.span != other.span         ? "put WAIT CORES between the two"
       : claim.tile.block != nullptr
           ? "every core does every tile; add SPLIT to the block, or put it inside .core 0"
           : "every core does this step; put it inside .core 0, or DRAIN to a place that depends on CORE"});
  return program.source.diagnose(
      "dma-race", base::Severity::Fault, claim.span,
      fmt::format("core {} {} {}, which core {} {}{}, with no wait between them", claim.core,
                  verb_of(claim.use), first_common_element(program, claim, theirs), other.core, verb_of(use),
                  verb_of(use) == verb_of(claim.use) ? " too" : ""),
      std::move(notes));
}

}  // namespace

Claims::Claims(const isa::Program& program)
    : is_written_(std::make_shared<const std::vector<bool>>(find_written_frames(program))) {}

std::optional<base::Diagnostic> Claims::add(const isa::Program& program, const Claim& claim) {
  if (claim.rows.space == Rows::local || claim.rows.length == 0 || !(*is_written_)[claim.rows.space]) {
    return std::nullopt;
  }
  for (int core = 0; core < isa::max_cores; ++core) {
    for (const Claim::Use use : claim_uses) {
      if (core != claim.core && uses_clash(use, claim.use) &&
          cores_[core].bytes_of(use).intersects(claim.rows)) {
        return diagnose_race(program, claim, cores_[core].list, use);
      }
    }
  }
  OfCore& own = cores_[claim.core];
  ByteSet& bytes = own.bytes[static_cast<int>(claim.use)];
  // A formula may read one element many times over, and a single claim will do for them all.
  const Rows& rows = claim.rows;
  if (rows.counts[0] * rows.counts[1] == 1 && bytes.contains(rows.space, rows.end.offset, rows.length)) {
    return std::nullopt;
  }
  bytes.insert(rows);
  own.list.push_back(claim);
  return std::nullopt;
}

bool Claims::clashes_with(const Claims& other, int core) const {
  for (const OfCore& ours : cores_) {
    for (const Claim::Use a : claim_uses) {
      for (const Claim::Use b : claim_uses) {
        const bool both_read = a == Claim::Use::Read && b == Claim::Use::Read;
        if (!both_read && ours.bytes_of(a).intersects(other.cores_[core].bytes_of(b))) return true;
      }
    }
  }
  return false;
}

std::int64_t Claims::bytes_apart_from(const Claims& other) const {
  std::int64_t bytes = 0;
  for (std::size_t core = 0; core < cores_.size(); ++core) {
    bytes += cores_[core].list.bytes_apart_from(other.cores_[core].list);
    for (const Claim::Use use : claim_uses) {
      bytes += cores_[core].bytes_of(use).bytes_apart_from(other.cores_[core].bytes_of(use));
    }
  }
  return bytes;
}

}  // namespace vcop::emu
