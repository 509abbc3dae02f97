#include "emu/memory.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace vcop::emu {
namespace {

/// A page of local memory, and the page of addresses at which each view shows it.
struct Page {
  isa::Region region{};
  PhysicalAddress start = 0;
  isa::Address flat_number = 0;
  isa::Address aliased_number = 0;
};

constexpr auto all_pages = [] {
  std::array<Page, Memory::size / Memory::page_bytes> pages{};
  auto* next = pages.begin();
  for (const isa::RegionInfo& memory : isa::regions) {
    for (PhysicalAddress offset = 0; offset < memory.size; offset += Memory::page_bytes) {
      *next++ = {memory.region, Memory::physical_start(memory.region) + offset,
                 (memory.start + offset) / Memory::page_bytes,
                 (info(isa::a_copy(memory.region)).start + offset) / Memory::page_bytes};
    }
  }
  return pages;
}();

}  // namespace

static_assert(std::ranges::all_of(isa::regions,
                                  [](const isa::RegionInfo& row) { return &info(row.region) == &row; }),
              "a row of isa::regions is out of place");

Refusal Memory::refusal(isa::Address address, isa::Owner accessor) const {
  const std::optional<isa::Region> region = isa::region_at(address);
  if (!region) return {"unmapped", fmt::format("there is no memory at {:#x}", address), ""};
  const isa::RegionInfo& memory = isa::info(*region);
  if (view_ == isa::View::Aliased && isa::is_b_copy(*region)) {
    return {"unmapped", fmt::format("the aliased view has no address for {}", memory.name),
            fmt::format("there, a buffer in {} reaches whichever copy one owns", name(memory.port))};
  }
  const std::string_view who = accessor == isa::Owner::Vcop ? "VCOP" : "the system";
  const bool either = view_ == isa::View::Aliased && region != isa::Region::Wbuf;
  return {"not-owner",
          either ? fmt::format("{} owns neither copy of {}", who, name(memory.port))
                 : fmt::format("{} does not own {}", who, memory.name),
          fmt::format("hand it over first: SWITCH {}: {}", memory.name, name(accessor))};
}

void Memory::set_view(isa::View view) {
  view_ = view;
  map_pages();
}

void Memory::set_owners(const Owners& owners) {
  if (std::exchange(owners_, owners) != owners) map_pages();
}

void Memory::keep_ibuf_marks(bool keeps) {
  if (!keeps) std::ranges::fill(marks().subspan(physical_start(isa::Region::IbufLA)), 1);
  keeps_ibuf_marks_ = keeps;
}

void Memory::write(PhysicalAddress first, std::span<const std::uint8_t> data) {
  std::copy(data.begin(), data.end(), bytes_.begin() + first);
  mark(first, data.size(), true);
}

bool Memory::operator==(const Memory& other) const {
  const PhysicalAddress kept =
      keeps_ibuf_marks_ && other.keeps_ibuf_marks_ ? size : physical_start(isa::Region::IbufLA);
  return bytes_ == other.bytes_ && std::ranges::equal(marks().first(kept), other.marks().first(kept)) &&
         owners_ == other.owners_ && view_ == other.view_;
}

void Memory::map_pages() {
  for (auto& pages : pages_) pages.fill(-1);
  // Each A copy comes before its B copy, and so keeps the aliased address if one accessor owns both.
#pragma GCC unroll 6
  for (const Page& each : all_pages) {
    PhysicalAddress& page = pages_[static_cast<int>(owner(each.region))]
                                  [view_ == isa::View::Aliased ? each.aliased_number : each.flat_number];
    if (page < 0) page = each.start;
  }
}

}  // namespace vcop::emu
