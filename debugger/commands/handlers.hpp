#pragma once

// What the rows of the table run. Each throws an Error if its command is wrong.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/commands/panes/panes.hpp"
#include "debugger/commands/table.hpp"
#include "debugger/core/source_frames.hpp"

namespace vcop::debugger::handlers {

using Handler = void(Debugger&, const ParsedCommand&);

// execution.cpp
Handler step, next, finish, until, resume, reverse_step, reverse_next, reverse_resume, run, restart, reload,
    item, core, quit;
// breakpoints.cpp
Handler set_break, set_temporary_break, watch, read_watch, access_watch, condition, erase, enable, disable;
// data.cpp
Handler print, display, undisplay, examine, set, save;
// origins.cpp
Handler origin, mismatch, why;
// frames.cpp
Handler where, frame, up, down;
// info.cpp
Handler info, list, view, layout, radix;
// help.cpp
Handler help;

/// Says why the run has stopped and where, and turns the panes back to the present.
void announce_stop(Debugger& debugger);
/// "blur.vasm:12 in rows; tile y 0/4; I3 2/8, I4 0/16", and then the line itself.
void say_position(const Debugger& debugger, StyledLine opening);
/// Says where each of several cores stands.
void list_cores(const Debugger& debugger);
/// Shows the value of each `display`.
void say_displays(const Debugger& debugger);
void list_displays(const Debugger& debugger);
void list_breakpoints(const Debugger& debugger);
/// Starts on a program that has been loaded again, and keeps the breakpoints.
void switch_target(Debugger& debugger, Target target);
/// The same breakpoint, in a program that has been assembled again.
Breakpoint carried_over(const Breakpoint& breakpoint, const isa::Program& from, const Debugger& debugger);

/// The count after a command; 1 if there is none.
std::int64_t count_of(const Debugger& debugger, const ParsedCommand& parsed);
/// The elements that an expression names: a buffer, or part of one.
Lvalue elements_named(const Debugger& debugger, std::string_view text);

std::vector<std::string> info_subjects();
std::vector<std::string> help_topics();

}  // namespace vcop::debugger::handlers
