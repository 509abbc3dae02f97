// Whether a changed program still does what the original did.
#pragma once

#include "profile/advice/advice.hpp"

namespace vcop::profile {

/// Whether every frame and buffer that can be read after the original run holds the same after the changed
/// one. A change that resizes may alter padding, constant tables, and buffers that a tile block leaves unset.
bool has_same_results(const emu::Sequencer& original, const emu::Sequencer& changed, const Change& change);

/// Whether the operations of each changed command leave in every register what those of the original command
/// did, for any input. Orders are checked like this because the same text can mean other registers when it is
/// moved, or when a macro has other callers.
bool has_same_dataflow(const isa::Program& original, const isa::Program& changed);

/// Whether the buffers that are marked `out` end with the same contents.
bool has_same_outputs(const emu::Sequencer& original, const emu::Sequencer& changed);

}  // namespace vcop::profile
