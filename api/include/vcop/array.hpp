// The arrays that go into a run and come out of it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace vcop {

namespace io {
struct Data;
}

/// Outermost dimension first.
using Shape = std::vector<std::int64_t>;

/// The integer types that an array can be made from or read as.
template <class T>
concept Element = std::integral<T> && !std::same_as<T, bool> && (sizeof(T) < 8 || std::is_signed_v<T>);

/// How an array holds its elements. No buffer has S64.
enum class ElementType { S8, U8, S16, U16, S32, U32, S64 };

/// Shaped integers, in row-major order. An array never changes, and is cheap to copy. Failures throw Error.
class Array {
 public:
  /// With no shape it is a flat list, which fits any buffer with as many elements.
  template <Element T>
  Array(const std::vector<T>& values, Shape shape = {})
      : Array(values.data(), values.size(), sizeof(T), std::is_signed_v<T>, std::move(shape)) {}
  Array(std::initializer_list<std::int64_t> values) : Array(std::vector(values)) {}

  /// Copies elements in the host's byte order.
  static Array from_bytes(ElementType type, Shape shape, std::span<const std::byte> bytes);

  /// The extension chooses the format, as for `vcop run --in` and `--out`.
  static Array load(const std::string& path);
  void save(const std::string& path) const;

  ElementType type() const;
  const Shape& shape() const;
  /// The number of elements.
  std::size_t size() const;
  /// By flat index.
  std::int64_t at(std::size_t index) const;

  /// The elements as type() holds them. The bytes last as long as the array or a copy of it.
  std::span<const std::byte> bytes() const;

  /// Every element must fit `T`.
  template <Element T = std::int64_t>
  std::vector<T> values() const {
    const std::vector<std::int64_t> wide =
        values_within(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    return {wide.begin(), wide.end()};
  }

  /// The same shape and values, whatever their types.
  bool operator==(const Array& other) const;

 private:
  friend class Result;
  friend class Stream;

  explicit Array(io::Data data);
  Array(const void* values, std::size_t count, std::size_t element_size, bool is_signed, Shape shape);
  std::vector<std::int64_t> values_within(std::int64_t lowest, std::int64_t highest) const;

  std::shared_ptr<io::Data> data_;  ///< it changes only when Program::consume() takes it from its last owner
};

/// The shape and the first few values, for the messages of test frameworks.
std::ostream& operator<<(std::ostream& out, const Array& array);

}  // namespace vcop
