// Running the screen on the terminal of this process.
#pragma once

#include <string>

#include "debugger/commands/debugger.hpp"

namespace vcop::debugger {

/// Why the terminal on standard output cannot show the screen; empty if it can.
std::string screen_unavailable_reason();

/// For a prompt without the screen: from now on Ctrl-C sets a flag instead of ending the process.
void catch_interrupts();
/// Whether Ctrl-C has been pressed since the last call.
bool take_interrupt();

/// Shows the screen until the user quits, after running a script, which may be empty. However it ends, even
/// by a signal, the terminal is left as it was.
void show_screen(Host host, Target target, const std::string& script, const std::string& script_name);

}  // namespace vcop::debugger
