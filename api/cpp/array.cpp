#include <algorithm>
#include <bit>
#include <ostream>

#include <fmt/format.h>
#include <vcop/array.hpp>

#include "api/cpp/translate.hpp"
#include "io/data.hpp"

namespace vcop {
namespace {

[[noreturn]] void reject(std::string name, std::string message) {
  throw Error({{.name = std::move(name), .message = std::move(message)}});
}

io::Data from_memory(const void* values, std::size_t count, std::size_t element_size, bool is_signed,
                     Shape shape) {
  if (shape.empty()) shape = {static_cast<std::int64_t>(count)};
  if (std::ranges::min(shape) < 0 || std::cmp_not_equal(base::element_count(shape), count)) {
    reject("shape-mismatch",
           fmt::format("{} values do not make an array of shape {}", count, base::format_shape(shape)));
  }
  using enum base::ElementType;
  const base::ElementType type = (is_signed ? std::array{S8, S16, S32, S64}
                                            : std::array{U8, U16, U32, S64})[std::countr_zero(element_size)];
  const auto* bytes = static_cast<const std::uint8_t*>(values);
  return {{type, std::move(shape), {bytes, bytes + count * element_size}}};
}

}  // namespace

Array::Array(io::Data data) : data_(std::make_shared<const io::Data>(std::move(data))) {}

Array::Array(const void* values, std::size_t count, std::size_t element_size, bool is_signed, Shape shape)
    : Array(from_memory(values, count, element_size, is_signed, std::move(shape))) {}

Array Array::load(const std::string& path) {
  return api::with_public_errors([&] { return Array(io::read_data(path)); });
}

void Array::save(const std::string& path) const {
  api::with_public_errors([&] { io::write_data(path, data_->array); });
}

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
