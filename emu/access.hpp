// What the reference engine tells observers and the cycle model about each load and store.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/element_type.hpp"
#include "isa/memory_map.hpp"
#include "isa/registers.hpp"

namespace vcop::emu {

/// What one instruction reads or writes in one iteration. Element e belongs to lane e % 8; elements 8 to 15
/// belong to the second register of DINTRLV and INTRLV. Only enabled elements have an address and a value.
struct Access {
  static constexpr int max_elements = 2 * isa::lane_count;

  bool is_store = false;
  base::ElementType type = base::ElementType::U8;
  std::uint16_t enabled = 0;
  /// The elements that only a store's predicate turned off. They have addresses, so COLLAT has none of them.
  std::uint16_t masked = 0;
  /// The first byte of an access to consecutive memory, enabled or not. For OFFST_NP1, a scatter or a table,
  /// the base plus the generator.
  isa::Address start = 0;
  /// The bytes from `start` to the last one, enabled or not, except that COLLAT and EXP cover only what they
  /// move. 0 for OFFST_NP1, a scatter or a table.
  int span = 0;
  std::array<isa::Address, max_elements> addresses;
  /// As loaded. For a store: after rounding and saturation, and before the type cuts it. For VHST: the sum,
  /// before it saturates.
  std::array<std::int64_t, max_elements> values;

  bool is_enabled(int element) const { return (enabled >> element & 1) != 0; }
  /// The first enabled element for which `is_wanted(element)` holds.
  std::optional<int> find(auto is_wanted) const {
    for (int element = 0; element < max_elements; ++element) {
      if (is_enabled(element) && is_wanted(element)) return element;
    }
    return std::nullopt;
  }
  /// Whether the access covers more than 8 aligned words.
  bool is_wide() const { return (start & (isa::bank_bytes - 1)) + span > isa::line_bytes; }
};

}  // namespace vcop::emu
