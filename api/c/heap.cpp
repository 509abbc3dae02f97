#include "api/c/heap.hpp"

#include <algorithm>
#include <iterator>

#include "api/c/host_window.hpp"

namespace vcop::runtime {
namespace {

/// From an address in a memory to the same place in its other copy; 0 in WBUF.
isa::Address to_twin(isa::Region region) {
  constexpr isa::Address apart = isa::info(isa::Region::IbufLB).start - isa::info(isa::Region::IbufLA).start;
  return region == isa::Region::Wbuf ? 0 : isa::is_b_copy(region) ? -apart : apart;
}

}  // namespace

std::optional<isa::Address> Heap::allocate(isa::Region region, std::size_t alignment, std::size_t bytes,
                                           bool with_twin) {
  const isa::RegionInfo& memory = isa::info(region);
  const isa::Address shift = with_twin ? to_twin(region) : 0;
  const auto size = static_cast<isa::Address>(std::clamp<std::size_t>(bytes, 1, memory.size + 1));
  const auto step =
      static_cast<isa::Address>(std::clamp<std::size_t>(alignment, isa::line_bytes, chip_offset));
  for (isa::Address at = (memory.start + step - 1) & -step; at + size <= memory.end(); at += step) {
    if (!is_free({at, at + size}) || !is_free({at + shift, at + shift + size})) continue;
    insert({{at, at + size}, shift == 0 ? 0 : at + shift});
    if (shift != 0) insert({{at + shift, at + shift + size}, at});
    return at;
  }
  null_notes_ = {
      fmt::format("vcop_malloc() gave NULL earlier, when {} had no room for {} bytes", memory.name, bytes)};
  return std::nullopt;
}

void Heap::release(isa::Address address) {
  const auto found = blocks_.find(address);
  if (found == blocks_.end() || found->second.is_freed) {
    base::fail("bad-free", {}, "vcop_free() is given {:#x}, {}", chip_offset + address,
               found == blocks_.end() ? "which vcop_malloc() did not give" : "which has been freed already");
  }
  found->second.is_freed = true;
  if (found->second.twin != 0) blocks_.at(found->second.twin).is_freed = true;
}

void Heap::release_all() {
  for (auto& [start, block] : blocks_) block.is_freed = true;
}

const Heap::Block* Heap::find(isa::Address address) const {
  const auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return nullptr;
  const Block& block = std::prev(after)->second;
  return address < block.range.end ? &block : nullptr;
}

bool Heap::is_free(AddressRange range) const {
  for (auto next = blocks_.lower_bound(range.end); next != blocks_.begin();) {
    const Block& block = (--next)->second;
    if (!overlap(block.range, range)) break;
    if (!block.is_freed) return false;
  }
  return true;
}

void Heap::insert(const Block& block) {
  std::erase_if(blocks_, [&block](const auto& entry) { return overlap(entry.second.range, block.range); });
  blocks_.emplace(block.range.first, block);
}

}  // namespace vcop::runtime
