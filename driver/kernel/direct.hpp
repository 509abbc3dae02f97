// Runs a Kernel-C file directly: the program is one call of one kernel, with a buffer for each pointer.
#pragma once

#include "driver/load.hpp"

namespace vcop::driver {

/// Request::files must be set. Every failure is a diagnostic.
Loaded load_kernel(const base::SourceFile& file, const Request& request, const Inputs& inputs,
                   const Inputs& expected);

}  // namespace vcop::driver
