// The shapes of buffers and arrays.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vcop::base {

/// Outermost dimension first.
using Shape = std::vector<std::int64_t>;

/// Saturates at the largest std::int64_t, so that it is safe on what a file's header claims.
std::int64_t element_count(const Shape& shape);

/// "[2, 3]"
std::string format_shape(const Shape& shape);

/// The coordinates of a flat index, as "[1, 2]".
std::string format_position(const Shape& shape, std::size_t index);

}  // namespace vcop::base
