#pragma once

#include "driver/load.hpp"
#include "asm/assemble.hpp"

namespace vcop::api {

/// Assembles with the files on disk, and with the arguments that the shapes of `inputs` call for. It throws
/// io::Error for an input that no arguments could make fit.
assembler::Result assemble_source(const isa::SourceFile& source, const Request& request,
                                  const Inputs& inputs);

}  // namespace vcop::api
