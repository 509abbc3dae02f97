#include "isa/transfer.hpp"

namespace vcop::isa {

Extent padded(const base::Shape& shape) {
  Extent extent{1, 1, 1, 1};
  for (std::size_t n = 0; n < shape.size(); ++n) extent.at(extent.size() - shape.size() + n) = shape[n];
  return extent;
}

Window Transfer::window_at(std::size_t tile) const {
  Window result = window;
  for (const Column& column : columns) {
    if (tile < column.values.size()) result.slot(column.slot) = column.values[tile];
  }
  return result;
}

}  // namespace vcop::isa
