#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vcop::io {

/// No buffer is S64: that type carries literals, and numbers in files that fit nothing narrower.
enum class ElementType { S8, U8, S16, U16, S32, U32, S64 };

std::string_view type_name(ElementType type);
std::size_t element_size(ElementType type);
std::int64_t min_value(ElementType type);
std::int64_t max_value(ElementType type);

/// Outermost dimension first.
using Shape = std::vector<std::int64_t>;

/// Saturates at the largest std::int64_t, so that it is safe on what a file's header claims.
std::int64_t element_count(const Shape& shape);

/// "[2, 3]"
std::string format_shape(const Shape& shape);

/// The coordinates of a flat index, as "[1, 2]".
std::string format_position(const Shape& shape, std::size_t index);

/// Integers in row-major order, held as the little-endian bytes of their type.
class Array {
 public:
  Array() = default;
  /// All zeros.
  Array(ElementType type, Shape shape);
  /// Takes over `bytes`. Throws std::invalid_argument unless their count is right.
  Array(ElementType type, Shape shape, std::vector<std::uint8_t> bytes);
  /// An S64 array. Throws std::invalid_argument unless the count of values is right.
  static Array from_values(Shape shape, std::span<const std::int64_t> values);

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  /// The number of elements.
  std::size_t size() const { return bytes_.size() / element_size(type_); }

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
  void reshape(Shape shape);

  bool operator==(const Array&) const = default;

 private:
  ElementType type_ = ElementType::U8;
  Shape shape_{0};
  std::vector<std::uint8_t> bytes_;
};

}  // namespace vcop::io
