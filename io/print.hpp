// Prints an array as text.
#pragma once

#include <functional>
#include <string_view>

#include "io/array.hpp"

namespace vcop::io {

/// Receives a long text or file piece by piece.
using Sink = std::function<void(std::string_view)>;

/// Aligned columns, one innermost row to a line, with an empty line between planes. It reads back as a .txt
/// file.
void print_array(const Array& array, const Sink& sink);

}  // namespace vcop::io
