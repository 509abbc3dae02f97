// Seeded random programs, for tests that hold one part of the project against another.
#pragma once

#include <cstdint>

#include "isa/program.hpp"

namespace vcop::test_support {

struct RandomOptions {
  int max_commands = 3;     ///< up to 16
  int max_iterations = 48;  ///< of one run of a command
  bool faults = true;       ///< whether about one program in eight takes risks; without it, none faults
  bool frames = false;      ///< whether to add transfers, DMA and tile blocks
  /// Whether to write commands like those of image filters: long rows of 8-bit or 16-bit values near the ends
  /// of their types, with carried values, reductions, and accesses that overlap.
  bool filters = false;
  /// Whether those filters walk down one strip after another, and mostly store to a buffer that they do not
  /// read.
  bool strips = false;
};

/// A legal program that needs no input. A seed gives the same program on every machine. Each statement has a
/// line number of its own in a blank source; isa::disassemble() gives text to read.
isa::Program random_program(std::uint64_t seed, const RandomOptions& options = {});

}  // namespace vcop::test_support
