// Buffers, frames and views: the named arrays of a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/element_type.hpp"
#include "base/shape.hpp"
#include "base/source.hpp"
#include "isa/memory_map.hpp"
#include "isa/parameters.hpp"

namespace vcop::isa {

/// An index into Program::buffers.
enum class BufferId : std::uint32_t {};

inline constexpr int max_rank = 4;
/// The bytes that an address in DDR can reach.
inline constexpr std::int64_t ddr_size = std::int64_t{1} << 32;

/// Bytes on either side of a local buffer that are reserved with it. Accesses may reach them, but they are
/// neither saved nor compared.
struct Slack {
  std::int64_t before = 0;
  std::int64_t after = 0;

  bool operator==(const Slack&) const = default;
};

/// A named array: in a local memory, or in DDR.
struct Buffer {
  enum class Kind : std::uint8_t {
    Local,  ///< .buffer
    Frame,  ///< .frame
    View,   ///< .view
  };

  std::string name;
  Kind kind = Kind::Local;
  base::ElementType type = base::ElementType::U8;
  base::Shape shape;    ///< as declared: for parallel tables, the length of one
  Address address = 0;  ///< of a local buffer, in the flat view
  BufferId frame{};     ///< the earlier frame whose elements a view shows
  bool input = false;
  bool output = false;
  bool circular = false;
  bool scratch = false;
  bool state = false;   ///< whether it keeps its contents from one item of a stream to the next
  bool secure = false;  ///< whether a frame is out of DMA's reach
  /// Where `at:` places a frame in DDR. The frame ends at or below ddr_size.
  std::optional<std::int64_t> ddr_address{};
  Slack slack;
  int tables = 0;                  ///< 0 for a plain buffer
  std::optional<BufferId> length;  ///< the buffer whose first element says how many of these count
  bool length_in_rows = false;     ///< whether that counts along the first dimension, as `rows:` does
  /// Little-endian elements in the order of saved_shape(), repeated until the buffer is full. So one element
  /// fills it, and one table goes to all. Empty if it has no initial contents.
  std::vector<std::uint8_t> contents;
  base::Span span;

  bool is_local() const { return kind == Kind::Local; }
  /// For parallel tables [tables, length]; else `shape`.
  base::Shape saved_shape() const;
  /// The elements of saved_shape(). This and bytes() saturate at 2^60, so they are safe on any shape.
  std::int64_t element_count() const;
  /// The memory that it takes. Parallel tables fill whole lines.
  std::int64_t bytes() const;
  /// The bytes in one row.
  std::int64_t pitch() const { return shape.back() * size_of(type); }
  /// The byte offset of an element, by its flat index in saved_shape().
  std::int64_t offset_of(std::int64_t index) const;
  /// The reverse, for any byte of the element. None outside the buffer, or in the padding of a table.
  std::optional<std::int64_t> index_at(std::int64_t offset) const;

  /// `contents` as numbers.
  std::vector<std::int64_t> initial_values() const;

  Address end() const { return address + bytes(); }
  /// The bytes that a local buffer reserves, with its slack.
  Address reserved_begin() const { return address - slack.before; }
  Address reserved_end() const { return end() + slack.after; }
  /// Of a local buffer.
  Region region() const { return *region_at(address); }
  /// What its name stands for in an expression.
  Base base() const;

  bool operator==(const Buffer&) const = default;
};

}  // namespace vcop::isa
