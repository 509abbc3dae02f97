#include "io/array.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

namespace vcop::io {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are copied as the host holds them");

struct TypeFacts {
  std::string_view name;
  std::size_t size;
  std::int64_t min;
  std::int64_t max;
};

template <typename T>
constexpr TypeFacts facts_of(std::string_view name) {
  return {name, sizeof(T), std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
}

const TypeFacts& facts(ElementType type) {
  static constexpr std::array table{
      facts_of<std::int8_t>("s8"),    facts_of<std::uint8_t>("u8"),  facts_of<std::int16_t>("s16"),
      facts_of<std::uint16_t>("u16"), facts_of<std::int32_t>("s32"), facts_of<std::uint32_t>("u32"),
      facts_of<std::int64_t>("s64"),
  };
  return table[static_cast<std::size_t>(type)];
}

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

void require_count(const Shape& shape, std::size_t count) {
  if (std::cmp_equal(element_count(shape), count)) return;
  throw std::invalid_argument(std::to_string(count) + " elements do not make the shape " +
                              format_shape(shape));
}

}  // namespace

std::string_view type_name(ElementType type) { return facts(type).name; }
std::size_t element_size(ElementType type) { return facts(type).size; }
std::int64_t min_value(ElementType type) { return facts(type).min; }
std::int64_t max_value(ElementType type) { return facts(type).max; }

std::int64_t element_count(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (extent <= 0) return 0;
    if (__builtin_mul_overflow(count, extent, &count)) count = std::numeric_limits<std::int64_t>::max();
  }
  return count;
}

std::string format_shape(const Shape& shape) {
  std::string text = "[";
  for (const std::int64_t extent : shape) text += (text.size() > 1 ? ", " : "") + std::to_string(extent);
  return text + "]";
}

std::string format_position(const Shape& shape, std::size_t index) {
  Shape position(shape.size());
  auto rest = static_cast<std::int64_t>(index);
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 0) break;
    position[axis] = rest % shape[axis];
    rest /= shape[axis];
  }
  return format_shape(position);
}

Array::Array(ElementType type, Shape shape) : type_(type), shape_(std::move(shape)) {
  const auto count = static_cast<std::size_t>(element_count(shape_));
  if (count > bytes_.max_size() / element_size(type)) throw std::length_error("the array is too large");
  bytes_.resize(count * element_size(type));
}

Array::Array(ElementType type, Shape shape, std::vector<std::uint8_t> bytes)
    : type_(type), shape_(std::move(shape)), bytes_(std::move(bytes)) {
  if (bytes_.size() % element_size(type) != 0) throw std::invalid_argument("the last element is incomplete");
  require_count(shape_, size());
}

Array Array::from_values(Shape shape, std::span<const std::int64_t> values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return {ElementType::S64, std::move(shape), {first, first + values.size_bytes()}};
}

std::int64_t Array::get(std::size_t index) const {
  switch (type_) {
    case ElementType::S8: return load_element<std::int8_t>(bytes_.data(), index);
    case ElementType::U8: return load_element<std::uint8_t>(bytes_.data(), index);
    case ElementType::S16: return load_element<std::int16_t>(bytes_.data(), index);
    case ElementType::U16: return load_element<std::uint16_t>(bytes_.data(), index);
    case ElementType::S32: return load_element<std::int32_t>(bytes_.data(), index);
    case ElementType::U32: return load_element<std::uint32_t>(bytes_.data(), index);
    case ElementType::S64: break;
  }
  return load_element<std::int64_t>(bytes_.data(), index);
}

void Array::set(std::size_t index, std::int64_t value) {
  switch (element_size(type_)) {
    case 1: return store_element<std::uint8_t>(bytes_.data(), index, value);
    case 2: return store_element<std::uint16_t>(bytes_.data(), index, value);
    case 4: return store_element<std::uint32_t>(bytes_.data(), index, value);
    default: return store_element<std::int64_t>(bytes_.data(), index, value);
  }
}

std::vector<std::int64_t> Array::values() const {
  std::vector<std::int64_t> result(size());
  for (std::size_t index = 0; index < result.size(); ++index) result[index] = get(index);
  return result;
}

std::vector<std::uint8_t> Array::take_bytes() && {
  shape_ = {0};
  return std::exchange(bytes_, {});
}

void Array::reshape(Shape shape) {
  require_count(shape, size());
  shape_ = std::move(shape);
}

}  // namespace vcop::io
