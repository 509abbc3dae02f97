// What a run's inputs bring besides their values.
#pragma once

#include "driver/load.hpp"

namespace vcop::driver {

/// What the reader of a file warned of: either its values, or else its shape, which matters only where that
/// sets a buffer's.
base::Diagnostics warnings_of(const io::Data& data, bool of_shape = false);
/// The warnings of each one's values. Loading a program gives those of their shapes.
base::Diagnostics warnings_of(const Inputs& inputs);

/// Of the first that is sound, or else 0.
int sample_rate_of(const Inputs& inputs);

}  // namespace vcop::driver
