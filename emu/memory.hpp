// Local memory, and the map from a program's addresses to its bytes.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "isa/memory_map.hpp"

namespace vcop::emu {

/// A byte's place in the five memories, laid end to end in the order of their flat addresses. The view and
/// the owners map a program's addresses to these.
using PhysicalAddress = std::int32_t;

/// The fault `unmapped` or `not-owner`.
struct Refusal {
  std::string_view name;
  std::string message;
  std::string hint;
};

/// The five local memories, who owns each, and the view that turns addresses into physical addresses.
class Memory {
 public:
  static constexpr PhysicalAddress size = 96 * 1024;
  /// No memory is smaller, and each starts on a multiple of it.
  static constexpr PhysicalAddress page_bytes = 16 * 1024;
  /// Spare bytes after the last memory, so that a host's vector load may run over.
  static constexpr PhysicalAddress slack = 128;

  /// The owner of each memory, by isa::Region.
  using Owners = std::array<isa::Owner, isa::region_count>;

  Memory() { map_pages(); }

  static constexpr PhysicalAddress physical_start(isa::Region region) {
    return physical_starts[static_cast<int>(region)];
  }
  static constexpr isa::Region region_of(PhysicalAddress physical) {
    for (const isa::RegionInfo& memory : isa::regions) {
      const PhysicalAddress offset = physical - physical_start(memory.region);
      if (offset >= 0 && offset < memory.size) return memory.region;
    }
    return {};
  }
  /// The physical address of an address that the flat view maps.
  static constexpr PhysicalAddress flat_physical(isa::Address address) {
    const isa::Region region = *isa::region_at(address);
    return physical_start(region) + static_cast<PhysicalAddress>(address - isa::info(region).start);
  }

  /// The physical address that an address reaches now; none if it is unmapped or not the accessor's.
  std::optional<PhysicalAddress> locate(isa::Address address, isa::Owner accessor = isa::Owner::Vcop) const {
    const auto page = static_cast<std::uint64_t>(address) / page_bytes;
    if (page >= page_count) return std::nullopt;
    const PhysicalAddress start = pages_[static_cast<int>(accessor)][page];
    if (start < 0) return std::nullopt;
    return start + static_cast<PhysicalAddress>(address & (page_bytes - 1));
  }
  /// The physical address of `first`, if VCOP reaches all of [first, end) and they are consecutive physical
  /// addresses.
  std::optional<PhysicalAddress> locate_range(isa::Address first, isa::Address end) const {
    const std::optional<PhysicalAddress> physical = locate(first);
    if (!physical || end - first > 2 * page_bytes || locate(end - 1) != *physical + (end - 1 - first)) {
      return std::nullopt;
    }
    return physical;
  }
  /// Why locate() gives none.
  Refusal refusal(isa::Address address, isa::Owner accessor) const;

  isa::View view() const { return view_; }
  isa::Owner owner(isa::Region region) const { return owners_[static_cast<int>(region)]; }
  const Owners& owners() const { return owners_; }
  void set_view(isa::View view);
  void set_owners(const Owners& owners);

  std::span<std::uint8_t, size> bytes() { return std::span(bytes_).first<size>(); }
  std::span<const std::uint8_t, size> bytes() const { return std::span(bytes_).first<size>(); }
  /// 1 for each byte that something has set, and else 0.
  std::span<std::uint8_t, size> marks() { return std::span(marks_).first<size>(); }
  std::span<const std::uint8_t, size> marks() const { return std::span(marks_).first<size>(); }

  /// Whether the marks of this byte's memory follow what is set. If not, they are all 1, and stay so.
  bool keeps_marks(PhysicalAddress physical) const {
    return keeps_ibuf_marks_ || physical < physical_start(isa::Region::IbufLA);
  }
  /// Marks cost as much to write as bytes, so a tile block in which nothing reads them does without those of
  /// IBUFL and IBUFH.
  void keep_ibuf_marks(bool keeps);
  bool keeps_ibuf_marks() const { return keeps_ibuf_marks_; }
  /// Marks bytes of one memory as set or as unset, if it keeps marks.
  void mark(PhysicalAddress first, std::size_t count, bool is_set) {
    if (keeps_marks(first)) std::memset(&marks_[first], is_set ? 1 : 0, count);
  }

  /// Copies bytes in, and marks them as set.
  void write(PhysicalAddress first, std::span<const std::uint8_t> data);

  /// Marks count only where both keep them.
  bool operator==(const Memory& other) const;

 private:
  static constexpr std::uint64_t page_count = 32;
  static constexpr auto physical_starts = [] {
    std::array<PhysicalAddress, isa::region_count> starts{};
    for (const isa::RegionInfo& memory : isa::regions) {
      for (const isa::RegionInfo& other : isa::regions) {
        if (other.start < memory.start)
          starts[static_cast<int>(memory.region)] += static_cast<PhysicalAddress>(other.size);
      }
    }
    return starts;
  }();

  void map_pages();

  alignas(64) std::array<std::uint8_t, size + slack> bytes_{};
  alignas(64) std::array<std::uint8_t, size + slack> marks_{};
  bool keeps_ibuf_marks_ = true;
  Owners owners_{};
  isa::View view_ = isa::View::Flat;
  /// For each accessor and each page of addresses, its first physical address or -1.
  std::array<std::array<PhysicalAddress, page_count>, 2> pages_{};
};

}  // namespace vcop::emu
