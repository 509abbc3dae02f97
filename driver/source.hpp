// Assembles a source to fit its inputs.
#pragma once

#include "asm/assemble.hpp"
#include "driver/load.hpp"

namespace vcop::driver {

/// The arguments, includes and imports of a request, whose `files` must be set.
assembler::Options assembler_options(const Request& request);

/// Assembles with Request::files, which must be set, and with the arguments that the shapes of `inputs` call
/// for. It throws base::Error for an input that no arguments could make fit.
assembler::Result assemble_source(const base::SourceFile& source, const Request& request,
                                  const Inputs& inputs);

}  // namespace vcop::driver
