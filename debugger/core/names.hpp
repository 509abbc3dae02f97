// What the source calls registers and loops: names from `.reg`, and Kernel-C's vectors and counters.
#pragma once

#include <string>
#include <string_view>

#include "isa/command.hpp"

namespace vcop::debugger {

/// "I3", or the name of that loop's counter in a kernel. `loop` is 0 for I1.
std::string counter_name(const isa::Command& command, int loop);
/// "I0", or the name of the counter of a kernel's `foreach`.
std::string repeat_name(const isa::Command& command);

/// What a statement calls a register that it writes. Empty if it uses no name.
std::string_view result_name(const isa::Statement& statement, isa::VReg v);

}  // namespace vcop::debugger
