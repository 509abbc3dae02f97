// The arrays that programs take and give.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/element_type.hpp"
#include "base/shape.hpp"

namespace vcop::io {

/// Integers in row-major order, held as the little-endian bytes of their type.
class Array {
 public:
  Array() = default;
  /// All zeros.
  Array(base::ElementType type, base::Shape shape);
  /// Takes over `bytes`. Throws std::invalid_argument unless their count is right.
  Array(base::ElementType type, base::Shape shape, std::vector<std::uint8_t> bytes);
  /// An S64 array. Throws std::invalid_argument unless the count of values is right.
  static Array from_values(base::Shape shape, std::span<const std::int64_t> values);

  base::ElementType type() const { return type_; }
  const base::Shape& shape() const { return shape_; }
  /// The number of elements.
  std::size_t size() const { return bytes_.size() / size_of(type_); }

  /// `index` is flat, and less than size().
  std::int64_t get(std::size_t index) const;
  /// Keeps the bits of `value` that the type holds.
  void set(std::size_t index, std::int64_t value);
  std::vector<std::int64_t> values() const;

  std::span<const std::uint8_t> bytes() const { return bytes_; }
  std::span<std::uint8_t> bytes() { return bytes_; }
  /// Gives up the storage without copying it.
  std::vector<std::uint8_t> take_bytes() &&;

  /// Throws std::invalid_argument unless the number of elements stays the same.
  void reshape(base::Shape shape);

  bool operator==(const Array&) const = default;

 private:
  base::ElementType type_ = base::ElementType::U8;
  base::Shape shape_{0};
  std::vector<std::uint8_t> bytes_;
};

}  // namespace vcop::io
