#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "isa/memory_map.hpp"

namespace vcop::emu {

/// A byte's place in the five memories, laid end to end: WBUF, IBUFLA, IBUFHA, IBUFLB, IBUFHB.
using Cell = std::int32_t;

/// The fault `unmapped` or `not-owner`.
struct Refusal {
  std::string_view name;
  std::string message;
  std::string hint;
};

/// The five local memories, who owns each, and the view that turns addresses into cells.
class Memory {
 public:
  static constexpr Cell size = 96 * 1024;
  /// No memory is smaller, and each starts on a multiple of it.
  static constexpr Cell page_bytes = 16 * 1024;
  /// Spare bytes after the last cell, so that a host's vector load may run over.
  static constexpr Cell slack = 128;

  Memory() { map_pages(); }

  static constexpr Cell first_cell(isa::Region region) {
    return page_bytes * std::array{0, 2, 4, 3, 5}[static_cast<int>(region)];
  }
  static constexpr isa::Region region_of(Cell cell) {
    using enum isa::Region;
    return std::array{Wbuf, Wbuf, IbufLA, IbufHA, IbufLB, IbufHB}[cell / page_bytes];
  }
  /// For an address that the flat view maps.
  static constexpr Cell flat_cell(isa::Address address) {
    const isa::Region region = *isa::region_at(address);
    return first_cell(region) + static_cast<Cell>(address - isa::info(region).start);
  }

  /// The cell that an address reaches now; none if it is unmapped or not the accessor's.
  std::optional<Cell> locate(isa::Address address, isa::Owner accessor = isa::Owner::Vcop) const {
    const auto page = static_cast<std::uint64_t>(address) / page_bytes;
    if (page >= page_count) return std::nullopt;
    const Cell start = pages_[static_cast<int>(accessor)][page];
    if (start < 0) return std::nullopt;
    return start + static_cast<Cell>(address & (page_bytes - 1));
  }
  /// The cell of `first`, if VCOP reaches all of [first, end) and they are consecutive cells.
  std::optional<Cell> locate_range(isa::Address first, isa::Address end) const {
    const std::optional<Cell> cell = locate(first);
    if (!cell || end - first > 2 * page_bytes || locate(end - 1) != *cell + (end - 1 - first)) {
      return std::nullopt;
    }
    return cell;
  }
  /// Why locate() gives none.
  Refusal refusal(isa::Address address, isa::Owner accessor) const;

  isa::View view() const { return view_; }
  isa::Owner owner(isa::Region region) const { return owners_[static_cast<int>(region)]; }
  void set_view(isa::View view);
  void set_owner(isa::Region region, isa::Owner owner);

  std::span<std::uint8_t, size> bytes() { return std::span(bytes_).first<size>(); }
  std::span<const std::uint8_t, size> bytes() const { return std::span(bytes_).first<size>(); }
  /// 1 for each cell that something has set, and else 0.
  std::span<std::uint8_t, size> marks() { return std::span(marks_).first<size>(); }
  std::span<const std::uint8_t, size> marks() const { return std::span(marks_).first<size>(); }

  /// Copies bytes in, and marks them as set.
  void write(Cell first, std::span<const std::uint8_t> data);

  bool operator==(const Memory&) const = default;

 private:
  static constexpr std::uint64_t page_count = 32;

  void map_pages();

  alignas(64) std::array<std::uint8_t, size + slack> bytes_{};
  alignas(64) std::array<std::uint8_t, size + slack> marks_{};
  std::array<isa::Owner, isa::region_count> owners_{};
  isa::View view_ = isa::View::Flat;
  /// For each accessor and each page of addresses, its first cell or -1.
  std::array<std::array<Cell, page_count>, 2> pages_{};
};

}  // namespace vcop::emu
