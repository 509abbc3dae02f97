// Which lanes of which registers an instruction's result depends on.
#pragma once

#include <vector>

#include "debugger/core/event_log.hpp"

namespace vcop::debugger {

struct LaneSource {
  ValueNode::Role role;
  LanePlace place;
};

/// The lanes that decided one lane of a register that an operation or a load wrote. A selection depends on
/// its condition and on the side that it took, and not on the other.
std::vector<LaneSource> sources_of_lane(const InstructionEvent& event, LanePlace result);

/// The lanes that decided whether and where an element of a store went and, if it went, what it was.
std::vector<LaneSource> sources_of_stored(const InstructionEvent& event, int element);

}  // namespace vcop::debugger
