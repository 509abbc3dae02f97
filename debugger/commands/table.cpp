#include "debugger/commands/table.hpp"

#include "debugger/commands/handlers.hpp"

namespace vcop::debugger {

std::span<const CommandInfo> commands() {
  using namespace handlers;
  using enum CommandInfo::Takes;
  // clang-format off
  static constexpr auto rows = std::to_array<CommandInfo>({
    {"step", "s si stepi", "[N]", step, Nothing, true, "run one instruction, or N",
     "A VLOOP or a transfer is one step. An instruction whose condition does not hold is none, and neither is a VAGEN."},
    {"next", "n ni nexti", "[N]", next, Nothing, true, "run one iteration, or N",
     "It ends at the same place in the body. Outside a command it is a step."},
    {"finish", "fin f", "[I1..I4|tile]", finish, Loop, true, "run to the end of the command, a loop or the tile"},
    {"until", "u", "[PLACE]", until, Place, true, "run to a place, or else out of the loop",
     "With no place it runs to the first line that comes later in the program. At the end of a body, that finishes the command."},
    {"continue", "c cont", "", resume, Nothing, true, "run until something stops the program"},
    {"reverse-step", "rs rsi", "[N]", reverse_step, Nothing, true, "go back one instruction, or N"},
    {"reverse-next", "rn rni", "[N]", reverse_next, Nothing, true, "go back one iteration, or N"},
    {"reverse-continue", "rc", "", reverse_resume, Nothing, true, "go back to a breakpoint, or to the start"},
    {"why", "", "[VALUE] [DEPTH]", why, Names, false, "show the tree of values that made a value",
     "VALUE is an element, a lane, or a number such as @4 from an earlier tree. With none, it is what mismatch or origin "
     "last went to. The run stays where it is, and 'origin @4' goes to a value.\n"
     "Under each value stand its sources: operands branch off, and what it copies or accumulates into follows in line. "
     "'at' marks an index, and 'if' a predicate. Long accumulations are folded, unless a DEPTH is given.\n"
     "  why dst[3, 5]\n  why V2[0] 3\n  why @4"},
    {"origin", "o", "VALUE", origin, Names, false, "go back to what wrote an element or a lane",
     "It follows DRAINs and other transfers, stops before the instruction, and marks the lane.\n"
     "At the very start it first runs the program to its end.\n"
     "  origin dst[3, 5]\n  origin V2[0]\n  origin @4"},
    {"mismatch", "m", "[BUFFER]", mismatch, Buffer, false, "go to the origin of the first wrong element",
     "It runs to the end, past any breakpoint, and compares the results with those of --expect or of the test case. "
     "In a stream it first goes to the first item that is wrong.\n  mismatch dst\n  mismatch probe.window"},
    {"restart", "", "", restart, Nothing, false, "go to the start, and forget every set"},
    {"run", "r", "", run, Nothing, false, "restart and continue"},
    {"reload", "", "", reload, Nothing, false, "assemble the source again, and restart",
     "The data files are read again too. A breakpoint follows its label, or the text of its line.\n"
     "If the source has an error, nothing changes."},
    {"item", "", "[N]", item, Nothing, false, "go to the start of an item of a stream",
     "Items count from 0. Those before it run first, so that its state is right."},
    {"core", "", "[N]", core, Nothing, false, "show another core, or say where each stands",
     "The cores take turns: each runs until it waits for the others. Stepping counts the steps of the core that is "
     "shown, and the others run as far as they must. Breakpoints and watchpoints hold on every core.\n"
     "  core 2\n  break 14 if CORE == 2"},

    {"break", "b br", "[PLACE] [if EXPR]", set_break, Place, false, "stop before a LINE, a FILE:LINE or a label",
     "With no place, it is the present line. A label stops before its VLOOP; but if the condition reads a loop "
     "counter, it is tried at the start of each iteration.\n"
     "  break 14 if I4 == 3 && V0[2] > src[1, 5]"},
    {"tbreak", "tb", "[PLACE] [if EXPR]", set_temporary_break, Place, false, "the same, but only once"},
    {"watch", "wa", "EXPR [if EXPR]", watch, Names, false, "stop when a register, element or buffer changes",
     "It stops just after the instruction, with the counters of that iteration; going backwards, just before it. "
     "Storing the value that is there already is no change: awatch stops for that too.\n"
     "  watch dst[3, 5]\n  watch V4 if V4[0] < 0"},
    {"rwatch", "rw", "EXPR [if EXPR]", read_watch, Names, false, "stop when it is read"},
    {"awatch", "aw", "EXPR [if EXPR]", access_watch, Names, false, "stop when it is read or written"},
    {"condition", "", "N [EXPR]", condition, Names, false, "change or remove a breakpoint's condition"},
    {"delete", "d", "[N...]", erase, Nothing, false, "remove breakpoints and watchpoints, or all"},
    {"disable", "dis di", "[N...]", disable, Nothing, false, "turn them off"},
    {"enable", "en", "[N...]", enable, Nothing, false, "turn them on again"},

    {"print", "p", "[/FORMAT] EXPR", print, Names, false, "show a value",
     "The formats are d (signed), u (unsigned), x (hex) and t (binary). See 'help expressions'.\n"
     "  print V0\n  print/x src[1, 5] + V2[0]"},
    {"display", "", "[/FORMAT] EXPR", display, Names, false, "show a value at every stop",
     "With no expression, it shows them all now."},
    {"undisplay", "", "[N...]", undisplay, Nothing, false, "stop showing them"},
    {"x", "", "[/NFU] WHERE", examine, Names, false, "show memory from a buffer, element or address",
     "N is a count, F a format as for print, and U a unit: b, h or w for 1, 2 or 4 bytes. Without a unit it shows "
     "a buffer's own elements. In an address, a buffer's name is its base.\n"
     "  x dst\n  x/16 dst[3, 0]\n  x/8xb src + A0"},
    {"set", "", "TARGET = EXPR", set, Names, false, "change a register, a lane or elements",
     "Going back past a set undoes it, and going forward repeats it.\n"
     "  set V0 = {1, 2, 3, 4, 5, 6, 7, 8}\n  set V0[2] = 9\n  set dst[3] = 0\n  set P8 = 100"},
    {"save", "", "BUFFER FILE", save, Buffer, false, "write a buffer to a data file, as it is now"},
    {"info", "i", "[SUBJECT]", info, Subject, false, "show breakpoints, registers, buffers and more"},
    {"where", "bt backtrace wh", "", where, Nothing, false, "say where the run stands, and in which macros"},
    {"up", "", "[N]", up, Nothing, true, "show the call of the present macro"},
    {"down", "", "[N]", down, Nothing, true, "go back into the macro"},
    {"frame", "", "[N]", frame, Nothing, false, "show one of the calls that 'where' lists"},
    {"list", "l", "[PLACE]", list, Place, false, "show the source"},
    {"view", "v", "[BUFFER] [HOW]", view, Buffer, false, "show a buffer as a grid, a picture or bars",
     "An element in place of the buffer scrolls to it. With no buffer, the view follows the accesses.\n"
     "  view dst picture\n  view bins bars\n  view src[40, 16]"},
    {"layout", "", "PANE [full]", layout, PaneKind, false, "bring a pane to the front, or fill the screen"},
    {"radix", "", "BASE", radix, Radix, false, "show the panes as signed, unsigned or hex"},
    {"help", "h", "[TOPIC]", help, Topic, false, "explain a command, an instruction or a directive"},
    {"quit", "q exit", "", quit, Nothing, false, "leave the debugger"},
  });
  // clang-format on
  return rows;
}

}  // namespace vcop::debugger
