// The jobs of programs/streams. Each program's opening comment defines its job.
#pragma once

#include "tests/programs/plain/basics.hpp"

namespace vcop::plain {

/// Returns the mask, and updates `model`.
Bytes background(Pixels src, Values& model, std::int64_t limit);
Values fir(const Values& src, const Values& taps);

}  // namespace vcop::plain
