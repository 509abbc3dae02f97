// Turns a table of numbers back into an expression of the counters that index it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "isa/program.hpp"

namespace vcop::isa::print {

/// The tile counters, or none outside a block and in one with no tiles.
std::vector<TileCounter> counters_of(const TileBlock* block);

/// `values` are in row-major order of `counters`. Gives "y * 62 - 1" or "(x == 4 ? 11 : 15)" where it can,
/// and `pick` where it cannot. With an `origin`, the result is a sum that starts with it: "src + I0 * 64".
std::string fitted_expression(std::span<const std::int64_t> values, std::span<const TileCounter> counters,
                              std::string origin = {});

/// "{1, 2, 3}", over several lines if it is long.
std::string braced(std::span<const std::int64_t> values);

/// "a, b, c", leaving out the empty ones.
std::string joined(const std::vector<std::string>& parts);

}  // namespace vcop::isa::print
