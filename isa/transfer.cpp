#include "isa/transfer.hpp"

#include <algorithm>

namespace vcop::isa {

Extent padded(const base::Shape& shape) {
  Extent extent{1, 1, 1, 1};
  std::copy_backward(shape.begin(), shape.end(), extent.end());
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
