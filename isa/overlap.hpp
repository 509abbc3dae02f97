// Finds out, by arithmetic alone, whether the rows of a descriptor overlap.
#pragma once

#include <cstdint>

#include "isa/program.hpp"

namespace vcop::isa {

enum class Overlap : std::uint8_t {
  None,
  Rows,     ///< the target's rows overlap each other
  Source,   ///< they overlap the source's
  Unknown,  ///< arithmetic alone would take too long to tell
};

/// For a descriptor whose rows stay inside their buffers.
Overlap find_overlap(const Program& program, const Descriptor& descriptor);

/// The `dma-overlap` for Overlap::Rows or Overlap::Source.
base::Diagnostic diagnose_overlap(const Program& program, const Descriptor& descriptor, base::Span span,
                                  Overlap overlap, base::Severity severity);

}  // namespace vcop::isa
