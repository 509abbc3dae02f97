// Runs the cores on host threads.
//
// A run is defined by the cores taking turns. Between two waits they may not touch one another's bytes, so
// each can as well run on its own copy of the frames, and have its writes merged afterwards. That is tried on
// copies of the cores. If one faults, or their claims clash, the copies are dropped, and the caller takes the
// turns in order. So what goes wrong is always found in the one way, whatever the threads.
#pragma once

#include <cstddef>
#include <vector>

#include "emu/cores/pacer.hpp"
#include "emu/eve.hpp"

namespace vcop::emu {

/// Takes every core to its next wait, or returns false and changes nothing. The cores before `turn` are there
/// already, and core `turn` holds what they share.
bool run_side_by_side(std::vector<Eve>& eves, std::size_t turn, const Progress& progress);

}  // namespace vcop::emu
