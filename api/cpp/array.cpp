#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include <fmt/format.h>
#include <vcop/array.hpp>

#include "api/cpp/translate.hpp"
#include "io/data.hpp"

namespace vcop {
namespace {

[[noreturn]] void reject(std::string name, std::string message) {
  throw Error({{.name = std::move(name), .message = std::move(message)}});
}

/// The public type and the internal one.
using TypePair = std::pair<ElementType, base::ElementType>;
constexpr std::array<TypePair, base::element_types.size()> type_pairs{{
    {ElementType::S8, base::ElementType::S8},
    {ElementType::U8, base::ElementType::U8},
    {ElementType::S16, base::ElementType::S16},
    {ElementType::U16, base::ElementType::U16},
    {ElementType::S32, base::ElementType::S32},
    {ElementType::U32, base::ElementType::U32},
    {ElementType::S64, base::ElementType::S64},
}};

base::ElementType type_with(std::size_t size, bool is_signed) {
  return std::ranges::find_if(base::element_types,
                              [&](const base::ElementTypeInfo& row) {
                                return std::cmp_equal(row.size, size) && row.is_signed == is_signed;
                              })
      ->id;
}

io::Data from_memory(const void* values, std::size_t count, base::ElementType type, Shape shape) {
  if (shape.empty()) shape = {static_cast<std::int64_t>(count)};
  if (std::ranges::min(shape) < 0 || std::cmp_not_equal(base::element_count(shape), count)) {
    reject("shape-mismatch",
           fmt::format("{} values do not make an array of shape {}", count, base::format_shape(shape)));
  }
  const auto* bytes = static_cast<const std::uint8_t*>(values);
  return {{type, std::move(shape), {bytes, bytes + count * size_of(type)}}};
}

}  // namespace

Array::Array(io::Data data) : data_(std::make_shared<io::Data>(std::move(data))) {}

Array::Array(const void* values, std::size_t count, std::size_t element_size, bool is_signed, Shape shape)
    : Array(from_memory(values, count, type_with(element_size, is_signed), std::move(shape))) {}

Array Array::from_bytes(ElementType type, Shape shape, std::span<const std::byte> bytes) {
  const base::ElementType internal = std::ranges::find(type_pairs, type, &TypePair::first)->second;
  if (bytes.size() % size_of(internal) != 0) {
    reject("shape-mismatch",
           fmt::format("{} bytes are not a whole number of {} elements", bytes.size(), name(internal)));
  }
  return Array(from_memory(bytes.data(), bytes.size() / size_of(internal), internal, std::move(shape)));
}

ElementType api::to_public(base::ElementType type) {
  return std::ranges::find(type_pairs, type, &TypePair::second)->first;
}

Array Array::load(const std::string& path) {
  return api::with_public_errors([&] { return Array(io::read_data(path)); });
}

void Array::save(const std::string& path) const {
  api::with_public_errors([&] { io::write_data(path, data_->array, data_->sample_rate); });
}

ElementType Array::type() const { return api::to_public(data_->array.type()); }

std::span<const std::byte> Array::bytes() const { return std::as_bytes(data_->array.bytes()); }

const Shape& Array::shape() const { return data_->array.shape(); }

std::size_t Array::size() const { return data_->array.size(); }

std::int64_t Array::at(std::size_t index) const {
  if (index >= size()) reject("bad-index", fmt::format("there is no element {} among {}", index, size()));
  return data_->array.get(index);
}

std::vector<std::int64_t> Array::values_within(std::int64_t lowest, std::int64_t highest) const {
  std::vector<std::int64_t> all = data_->array.values();
  const auto stray =
      std::ranges::find_if(all, [&](std::int64_t value) { return value < lowest || value > highest; });
  if (stray != all.end()) {
    reject("value-range", fmt::format("the value {} at {} is outside {} to {}", *stray,
                                      base::format_position(shape(), stray - all.begin()), lowest, highest));
  }
  return all;
}

bool Array::operator==(const Array& other) const {
  return shape() == other.shape() && data_->array.values() == other.data_->array.values();
}

std::ostream& operator<<(std::ostream& out, const Array& array) {
  constexpr std::size_t most_shown = 32;
  out << base::format_shape(array.shape()) << " {";
  for (std::size_t n = 0; n < std::min(array.size(), most_shown); ++n) {
    out << (n == 0 ? "" : ", ") << array.at(n);
  }
  return out << (array.size() > most_shown ? ", ...}" : "}");
}

}  // namespace vcop
