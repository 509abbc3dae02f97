#pragma once

#include <string>

#include "emu/sequencer.hpp"

namespace vcop::jit_tests {

/// The first way in which two runs differ, with both values; empty if there is none. It looks at registers,
/// memory and its marks, frames, diagnostics, the last command's counters, and every count of cycles.
std::string difference(const emu::Sequencer& reference, const emu::Sequencer& jit);

/// Why a command did not run wholly on the JIT; empty if all did.
std::string fallback(const emu::Sequencer& jit);

}  // namespace vcop::jit_tests
