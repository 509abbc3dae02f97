#include "link/memory_layout.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/words.hpp"
#include "isa/lifetimes.hpp"

namespace vcop::link {
namespace {

constexpr std::size_t max_scratch_buffers = 4096;
constexpr std::size_t most_buffers_listed = 12;

std::int64_t alignment_of(const isa::Buffer& buffer) {
  return buffer.circular ? buffer.bytes() : isa::line_bytes;
}

struct Placed {
  std::int64_t begin;
  std::int64_t end;
  std::optional<isa::Lifetime> life;
};

/// The lowest offset from `floor` where the buffer meets none that lives at the same time. `placed` is
/// sorted.
std::int64_t first_gap(const isa::Buffer& buffer, const std::optional<isa::Lifetime>& life,
                       std::int64_t floor, const std::vector<Placed>& placed) {
  const std::int64_t bytes = buffer.bytes();
  const std::int64_t alignment = alignment_of(buffer);
  std::int64_t offset = base::round_up(floor, alignment);
  for (const Placed& other : placed) {
    if (!life || !other.life || !life->overlaps(*other.life)) continue;
    if (offset + bytes <= other.begin) break;
    offset = std::max(offset, base::round_up(other.end, alignment));
  }
  return offset;
}

}  // namespace

void MemoryLayout::place(isa::BufferId id, isa::Region region, std::optional<std::int64_t> offset) {
  const isa::RegionInfo& room = isa::info(region);
  Memory& here = memory(region);
  isa::Buffer& placed = buffer(id);
  const std::int64_t begin =
      offset.value_or(base::round_up(here.top + placed.slack.before, alignment_of(placed)));
  const std::int64_t end = begin + placed.bytes() + placed.slack.after;
  if (end <= room.size) {
    placed.address = room.start + begin;
    here.top = std::max(here.top, end);
    here.buffers.push_back(id);
    return;
  }
  placed.address = room.start;
  if (std::exchange(here.overflowed, true)) return;
  std::vector<base::Remark> notes = contents_of(region);
  if (explanation_) notes.emplace_back(*explanation_);
  unlinked_.reporter.add(
      base::Error{"memory-full", placed.span,
                  fmt::format("{} takes {} from offset {}, and so overflows the {} bytes of {} by {}",
                              base::quote(placed.name), base::counted(placed.bytes(), "byte"), begin,
                              room.size, room.name, end - room.size),
                  std::move(notes)});
}

std::vector<base::Remark> MemoryLayout::contents_of(isa::Region region) {
  std::vector<isa::BufferId> ids = memory(region).buffers;
  const std::size_t listed = std::min(ids.size(), most_buffers_listed);
  std::ranges::stable_sort(ids, std::greater(), [&](isa::BufferId id) { return buffer(id).bytes(); });
  std::vector<std::string> items;
  for (const isa::BufferId id : std::span(ids).first(listed)) {
    items.push_back(fmt::format("{} ({})", buffer(id).name, base::counted(buffer(id).bytes(), "byte")));
  }
  if (ids.size() > listed) items.push_back(fmt::format("{} more", ids.size() - listed));
  if (items.empty()) return {};
  return {{fmt::format("{} holds {}", isa::info(region).name, base::listed(items))}};
}

void MemoryLayout::postpone(isa::BufferId id, isa::Region region) {
  if (++postponed_count_ > max_scratch_buffers) {
    base::fail(base::limit_error, buffer(id).span, "the program has more than {} scratch buffers",
               max_scratch_buffers);
  }
  buffer(id).address = isa::info(region).start;
  memory(region).postponed.push_back(id);
}

bool MemoryLayout::is_postponed(isa::BufferId id) const {
  return std::ranges::any_of(memories_,
                             [&](const Memory& m) { return std::ranges::binary_search(m.postponed, id); });
}

bool MemoryLayout::overflowed() const { return std::ranges::any_of(memories_, &Memory::overflowed); }

void MemoryLayout::place_scratch() {
  if (postponed_count_ == 0) return;
  const auto lives = isa::lifetimes(unlinked_.program);
  for (const isa::RegionInfo& room : isa::regions) {
    std::vector<isa::BufferId> ids = memory(room.region).postponed;
    // The largest go first, so that small ones fill the gaps between them.
    std::ranges::stable_sort(ids, std::greater(), [&](isa::BufferId id) { return buffer(id).bytes(); });
    const std::int64_t floor = memory(room.region).top;
    std::vector<Placed> placed;
    for (const isa::BufferId id : ids) {
      const auto& life = lives[static_cast<std::size_t>(id)];
      const std::int64_t offset = first_gap(buffer(id), life, floor, placed);
      place(id, room.region, offset);
      if (memory(room.region).overflowed) break;
      placed.insert(std::ranges::upper_bound(placed, offset, {}, &Placed::begin),
                    {offset, offset + buffer(id).bytes(), life});
    }
  }
}

void MemoryLayout::place_blocks(const std::vector<isa::Command*>& commands, bool must_be_in_wbuf) {
  if (commands.empty()) return;
  const auto bytes_of = [](const isa::Command* c) { return c->block_address(c->runs) - c->block; };
  std::int64_t bytes = 0;
  for (const isa::Command* command : commands) bytes += bytes_of(command);

  std::vector<base::Remark> notes;
  for (const isa::RegionInfo& room : isa::regions) {
    if (must_be_in_wbuf && room.region != isa::Region::Wbuf) continue;
    const std::int64_t begin = base::round_up(memory(room.region).top, isa::line_bytes);
    if (begin + bytes <= room.size) {
      isa::Address next = room.start + begin;
      for (isa::Command* command : commands) {
        command->block = next;
        next += bytes_of(command);
      }
      return;
    }
    for (base::Remark& note : contents_of(room.region)) {
      notes.push_back({fmt::format("{}, which leaves {}", note.message, room.size - begin)});
    }
  }
  throw base::Error{"memory-full", (*std::ranges::max_element(commands, {}, bytes_of))->span,
                    fmt::format("the parameter blocks take {} bytes, and {}", bytes,
                                must_be_in_wbuf ? "WBUF, where a program with tiles keeps them, has no room"
                                                : "no memory has room for them"),
                    std::move(notes)};
}

}  // namespace vcop::link
