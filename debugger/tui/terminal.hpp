// Running the screen on the terminal of this process.
#pragma once

#include <string>

#include "debugger/commands/debugger.hpp"

namespace vcop::debugger {

/// Whether standard input and output are a terminal that can show the screen.
bool can_show_screen();

/// Shows the screen until the user quits, after running a script, which may be empty. However it ends, even
/// by a signal, the terminal is left as it was.
void show_screen(Host host, Target target, const std::string& script, const std::string& script_name);

}  // namespace vcop::debugger
