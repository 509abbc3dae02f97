// The steps that move data and hand memories over.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/warning.hpp"
#include "isa/buffer.hpp"
#include "isa/command.hpp"

namespace vcop::isa {

/// One end of a descriptor. Offsets and strides are in bytes.
struct Endpoint {
  BufferId buffer{};
  std::int64_t offset = 0;
  std::array<std::int64_t, 2> strides{};

  constexpr std::int64_t row(std::int64_t i, std::int64_t j) const {
    return offset + i * strides[0] + j * strides[1];
  }
  bool operator==(const Endpoint&) const = default;
};

/// Moves counts[0] x counts[1] rows of `length` bytes; counts[0] is the inner count. All fit 32 bits.
struct Descriptor {
  enum class Role : std::uint8_t {
    Copy,
    Replicate,  ///< a border that repeats the frame's edge; it takes no time
    Fill,       ///< a constant border: every element becomes `fill`, and there is no source
  };

  Endpoint source;
  Endpoint target;
  std::int64_t length = 0;
  std::array<std::int64_t, 2> counts{1, 1};
  Role role = Role::Copy;
  std::int64_t fill = 0;

  constexpr bool is_empty() const { return length == 0 || counts[0] == 0 || counts[1] == 0; }
  /// It saturates at 2^62.
  constexpr std::int64_t rows() const {
    return is_empty() ? 0 : base::saturating_product(counts[0], counts[1], std::int64_t{1} << 62);
  }
  bool operator==(const Descriptor&) const = default;
};

/// DMA: a descriptor written by hand. Its role is Copy.
struct Dma {
  Descriptor descriptor;
  base::Span span{};
  base::WarningSet allowed{};
  bool operator==(const Dma&) const = default;
};

/// Four dimensions of elements, outermost first. A lower rank has leading 1s in a shape, and 0s in a
/// position.
using Extent = std::array<std::int64_t, max_rank>;
Extent padded(const base::Shape& shape);

/// What a FETCH or DRAIN moves. Each number fits 32 bits, and a 0 in the shape moves nothing.
struct Window {
  static constexpr int slot_count = 3 * max_rank;

  Extent origin{};  ///< in the frame, and perhaps outside it
  Extent shape{};
  Extent at{};  ///< in the buffer

  /// The twelve numbers, in the order above.
  std::int64_t& slot(std::size_t n) { return (n < 4 ? origin : n < 8 ? shape : at)[n % max_rank]; }
  bool operator==(const Window&) const = default;
};

/// One of a Window's numbers, where it depends on data.
struct LateSlot {
  std::uint32_t slot = 0;
  Formula value;

  bool operator==(const LateSlot&) const = default;
};

/// FETCH, DRAIN or APPEND. The frame and the buffer have elements of one size.
struct Transfer {
  enum class Direction : std::uint8_t { Fetch, Drain };

  Direction direction = Direction::Fetch;
  BufferId frame{};  ///< or a view
  BufferId buffer{};
  Window window;  ///< in a tile block, that of tile 0
  bool replicate = false;
  std::int64_t border = 0;      ///< what a FETCH gives outside the frame, unless it replicates
  std::vector<Column> columns;  ///< in a tile block; a slot is one of Window's
  base::Span span;
  base::WarningSet allowed;
  std::vector<LateSlot> late_slots;
  /// For an APPEND, which is a drain: the buffer whose first element says how many rows go to the end of the
  /// frame's list. Its `window` is that of one row.
  std::optional<BufferId> append_count;

  /// "FETCH", "DRAIN" or "APPEND"
  std::string_view keyword() const {
    return append_count ? "APPEND" : direction == Direction::Fetch ? "FETCH" : "DRAIN";
  }
  Window window_at(std::size_t tile) const;
  bool operator==(const Transfer&) const = default;
};

/// WAIT DMA, WAIT VCOP or WAIT CORES. The last waits for the other two as well.
struct Wait {
  enum class Unit : std::uint8_t { Dma, Vcop, Cores };

  Unit unit = Unit::Dma;
  base::Span span{};
  bool operator==(const Wait&) const = default;
};

constexpr std::string_view name(Wait::Unit unit) {
  return unit == Wait::Unit::Dma ? "DMA" : unit == Wait::Unit::Vcop ? "VCOP" : "CORES";
}

/// SWITCH
struct Switch {
  std::array<std::optional<Owner>, region_count> owners;  ///< by Region; none leaves it as it is
  base::Span span{};
  bool operator==(const Switch&) const = default;
};

/// VIEW
struct SetView {
  View view = View::Flat;
  base::Span span{};
  bool operator==(const SetView&) const = default;
};

}  // namespace vcop::isa
