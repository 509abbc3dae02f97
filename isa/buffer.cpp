#include "isa/buffer.hpp"

#include <algorithm>
#include <bit>

namespace vcop::isa {
namespace {

std::int64_t capped_product(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t cap = std::int64_t{1} << 60;
  std::int64_t product = 0;
  if (!__builtin_mul_overflow(a, b, &product) && product >= 0 && product <= cap) [[likely]] {
    return product;
  }
  return a < 0 || b < 0 ? 0 : cap;
}

}  // namespace

base::Shape Buffer::saved_shape() const { return tables == 0 ? shape : base::Shape{tables, shape.back()}; }

std::int64_t Buffer::element_count() const {
  std::int64_t count = std::max(tables, 1);
  for (const std::int64_t dimension : shape) count = capped_product(count, dimension);
  return count;
}

// The reference engine asks at each access.
[[gnu::flatten]] std::int64_t Buffer::bytes() const {
  const std::int64_t packed = capped_product(element_count(), size_of(type));
  return tables == 0 ? packed : (packed + line_bytes - 1) / line_bytes * line_bytes;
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

Base Buffer::base() const {
  // Code 1 is a ring of 2^10 bytes.
  return {address, circular ? std::countr_zero(static_cast<std::uint64_t>(bytes())) - 9 : 0};
}

}  // namespace vcop::isa
