// How many threads the host can run side by side.
#pragma once

#include <cstddef>

namespace vcop::base {

/// One for each processor that this process may use.
std::size_t usable_threads();

}  // namespace vcop::base
