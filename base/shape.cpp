#include "base/shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/arithmetic.hpp"

namespace vcop::base {

std::int64_t element_count(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count = saturating_product(count, extent);
  return count;
}

std::string format_shape(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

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

}  // namespace vcop::base
