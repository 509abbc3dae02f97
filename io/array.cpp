#include "io/array.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "io/elements.hpp"

namespace vcop::io {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are copied as the host holds them");

template <typename T>
std::int64_t load_element(const std::uint8_t* bytes, std::size_t index) {
  T value{};
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

template <typename T>
void store_element(std::uint8_t* bytes, std::size_t index, std::int64_t value) {
  const auto narrow = static_cast<T>(value);
  std::memcpy(bytes + index * sizeof(T), &narrow, sizeof(T));
}

void require_count(const base::Shape& shape, std::size_t count) {
  if (std::cmp_equal(base::element_count(shape), count)) return;
  throw std::invalid_argument(std::to_string(count) + " elements do not make the shape " +
                              base::format_shape(shape));
}

}  // namespace

Array::Array(base::ElementType type, base::Shape shape) : type_(type), shape_(std::move(shape)) {
  const auto count = static_cast<std::size_t>(base::element_count(shape_));
  if (count > bytes_.max_size() / size_of(type)) throw std::length_error("the array is too large");
  bytes_.resize(count * size_of(type));
}

Array::Array(base::ElementType type, base::Shape shape, std::vector<std::uint8_t> bytes)
    : type_(type), shape_(std::move(shape)), bytes_(std::move(bytes)) {
  if (bytes_.size() % size_of(type) != 0) throw std::invalid_argument("the last element is incomplete");
  require_count(shape_, size());
}

Array Array::from_values(base::Shape shape, std::span<const std::int64_t> values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return {base::ElementType::S64, std::move(shape), {first, first + values.size_bytes()}};
}

std::int64_t Array::get(std::size_t index) const {
  switch (type_) {
    case base::ElementType::S8: return load_element<std::int8_t>(bytes_.data(), index);
    case base::ElementType::U8: return load_element<std::uint8_t>(bytes_.data(), index);
    case base::ElementType::S16: return load_element<std::int16_t>(bytes_.data(), index);
    case base::ElementType::U16: return load_element<std::uint16_t>(bytes_.data(), index);
    case base::ElementType::S32: return load_element<std::int32_t>(bytes_.data(), index);
    case base::ElementType::U32: return load_element<std::uint32_t>(bytes_.data(), index);
    case base::ElementType::S64: break;
  }
  return load_element<std::int64_t>(bytes_.data(), index);
}

void Array::set(std::size_t index, std::int64_t value) {
  switch (size_of(type_)) {
    case 1: return store_element<std::uint8_t>(bytes_.data(), index, value);
    case 2: return store_element<std::uint16_t>(bytes_.data(), index, value);
    case 4: return store_element<std::uint32_t>(bytes_.data(), index, value);
    default: return store_element<std::int64_t>(bytes_.data(), index, value);
  }
}

std::vector<std::int64_t> Array::values() const {
  return visit_elements(
      *this, [](auto elements) { return std::vector<std::int64_t>(elements.begin(), elements.end()); });
}

std::vector<std::uint8_t> Array::take_bytes() && {
  shape_ = {0};
  return std::exchange(bytes_, {});
}

void Array::reshape(base::Shape shape) {
  require_count(shape, size());
  shape_ = std::move(shape);
}

}  // namespace vcop::io
