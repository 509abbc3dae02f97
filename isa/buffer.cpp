#include "isa/buffer.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"

namespace vcop::isa {
namespace {

constexpr std::int64_t max_buffer_size = std::int64_t{1} << 60;

}  // namespace

base::Shape Buffer::saved_shape() const { return tables == 0 ? shape : base::Shape{tables, shape.back()}; }

std::int64_t Buffer::element_count() const {
  std::int64_t count = std::max(tables, 1);
  for (const std::int64_t dimension : shape) {
    count = base::saturating_product(count, dimension, max_buffer_size);
  }
  return count;
}

// The reference engine asks at each access.
[[gnu::flatten]] std::int64_t Buffer::bytes() const {
  const std::int64_t packed = base::saturating_product(element_count(), size_of(type), max_buffer_size);
  return tables == 0 ? packed : base::round_up(packed, line_bytes);
}

std::int64_t Buffer::offset_of(std::int64_t index) const {
  if (tables == 0) return index * size_of(type);
  return table_offset(tables, static_cast<int>(index / shape.back()), index % shape.back() * size_of(type));
}

std::optional<std::int64_t> Buffer::index_at(std::int64_t offset) const {
  if (offset < 0 || offset >= bytes()) return std::nullopt;
  if (tables == 0) return offset / size_of(type);
  const std::int64_t column = line_bytes / tables;
  const std::int64_t entry = (offset / line_bytes * column + offset % column) / size_of(type);
  if (entry >= shape.back()) return std::nullopt;
  return offset % line_bytes / column * shape.back() + entry;
}

std::vector<std::int64_t> Buffer::initial_values() const {
  const std::size_t size = size_of(type);
  std::vector<std::int64_t> values(contents.size() / size);
  for (std::size_t n = 0; n < values.size(); ++n) {
    for (std::size_t k = 0; k < size; ++k) values[n] |= std::int64_t{contents[n * size + k]} << 8 * k;
    values[n] = extend(values[n], type);
  }
  return values;
}

Base Buffer::base() const {
  // Code 1 is a ring of 2^10 bytes.
  return {address, circular ? std::countr_zero(static_cast<std::uint64_t>(bytes())) - 9 : 0};
}

}  // namespace vcop::isa
