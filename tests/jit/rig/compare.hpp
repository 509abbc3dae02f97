#pragma once

#include <string>

#include "emu/sequencer.hpp"

namespace vcop::jit_tests {

/// The first way in which two runs differ, with both values; empty if there is none. It looks at registers,
/// memory and its marks, frames, diagnostics, the last command's counters, and every count of cycles.
std::string difference(const emu::Sequencer& reference, const emu::Sequencer& jit);

/// Why a command did not run wholly on the JIT; empty if all did.
std::string fallback(const emu::Sequencer& jit);

/// Whether the reason is that the addresses of a checked run left `stale-read` or `block-overwritten` open.
inline bool needs_every_access(const emu::Sequencer& jit) {
  return fallback(jit).ends_with("the checks watch each access");
}

}  // namespace vcop::jit_tests
