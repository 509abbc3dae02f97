#pragma once

// The jobs of programs/basics that images.hpp does not have. Each kernel's opening comment defines its job.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tests/programs/plain/images.hpp"

namespace vcop::plain {

using Values = std::vector<std::int64_t>;

Bytes threshold(Pixels src, std::int64_t limit);
Bytes compact(Pixels src, std::int64_t limit);
Bytes transpose(Pixels src, std::size_t width);
Values expand(Pixels flags, const Values& packed);
Values interpolate(const Values& src, const Values& knots);
Values weighted_histogram(Pixels src, Pixels weight);
Values circular_fir(const Values& ring, const Values& taps, std::size_t start, std::size_t length);

}  // namespace vcop::plain
