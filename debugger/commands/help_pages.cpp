#include "debugger/commands/help_pages.hpp"

#include <array>

namespace vcop::debugger {
namespace {

constexpr auto topic_table = std::to_array<HelpPage>({
    {"expressions",
     "Expressions have C's operators, on 64-bit integers. They can read:\n"
     "  V0, V0[2]       a register, or one lane; also by its name from .reg\n"
     "  I1..I4, I0      the loop counters, and the number of the repeat\n"
     "  A0..A7, P0..P63 the generators and the parameters\n"
     "  src[1, 5]       an element; src[1] is a row, and src the whole buffer\n"
     "  src[3, 0:16]    a slice, from 0 up to 16; either end may be left out\n"
     "  y, width        tile counters, arguments and constants, by name\n"
     "  cycles          VCOP's cycles so far\n"
     "  CORE, CORES     the core that is shown, and how many there are\n"
     "Operators work on arrays element by element, as in V0 > 100. any(), all() and sum() make one number "
     "of an array. There are also {lists}, abs, min, max, ceildiv, align, pick, sizeof and pitch.\n"
     "In a Kernel-C kernel, its vectors and loop counters go by their names."},
    {"keys",
     "On an empty command line:\n"
     "  Right, Left     step, and step back\n"
     "  ] [             next iteration, and the one before\n"
     "  > <             continue, forwards and backwards\n"
     "  Enter           repeat the last step\n"
     "  Tab             the next pane\n"
     "  Ctrl-D          quit\n"
     "At any time:\n"
     "  F1              help\n"
     "  F2              signed, unsigned or hex\n"
     "  F3, F4          the next buffer; grid, picture or bars\n"
     "  F5, F6, F7, F8  continue, next, step, finish\n"
     "  F9              set or delete a breakpoint on the chosen line\n"
     "  F10             fill the screen with the pane, or go back\n"
     "  PgUp, PgDn      scroll long output, or else the source\n"
     "  Shift-Up, Down  choose a line of the source\n"
     "  Up, Down, Tab   earlier commands; complete a word\n"
     "  Ctrl-O, Esc     show earlier output; go back to the usual screen\n"
     "  Ctrl-C          interrupt a run, or clear the line"},
});

constexpr auto statement_table = std::to_array<HelpPage>({
    {"VLOOP",
     "VLOOP COMP|TLU|HIST, I1: n, ..., I4: n\nStarts a command: it copies the parameter block, and runs the "
     "body in four nested loops, I4 innermost."},
    {"VCTRL",
     "VCTRL n, RPT_END\nRuns the next command n + 1 times, each time with the next parameter block."},
    {"VMOV", "VMOV a, d\nd = a. It is VOR a, a, d."},
    {"VCMPLT", "VCMPLT a, b, d\nd = 1 where a < b, else 0. It is VCMPGT b, a, d."},
    {"VCMPLE", "VCMPLE a, b, d\nd = 1 where a <= b, else 0. It is VCMPGE b, a, d."},
    {"FETCH", "FETCH frame[origin], buffer, BORDER: replicate|n\nFills a buffer from a window of a frame."},
    {"DRAIN",
     "DRAIN buffer, frame[origin]\nWrites a buffer to a window of a frame, and drops what falls outside."},
    {"DMA",
     "DMA source, target, LEN: bytes, COUNT: n, SRC_STRIDE: bytes, DST_STRIDE: bytes\nQueues a transfer."},
    {"WAIT",
     "WAIT DMA|VCOP|CORES\nWaits until the transfers, or the commands, have finished; or until both have, "
     "and every core has got here."},
    {"SWITCH", "SWITCH memory: VCOP|SYSTEM, ...\nHands memories over."},
    {"VIEW",
     "VIEW FLAT|ALIASED\nChooses whether the two copies of each IBUF have addresses of their own, or share "
     "them."},
    {"APPEND",
     "APPEND buffer, frame, COUNT: buffer\nAdds as many rows as the count says to the end of a list."},
    {"CALL", "CALL kernel(arguments)\nRuns the commands of a Kernel-C kernel that .import has read."},
});

constexpr auto directive_table = std::to_array<HelpPage>({
    {".const", ".const name = expr\nNames a value."},
    {".arg", ".arg name = default\nNames a value that the caller, or the shape of an input, may set."},
    {".reg", ".reg name = Vn\nNames a vector register. A later .reg may move the name."},
    {".buffer",
     ".buffer name, type, [dimensions], memory, attributes = contents\nReserves an array in WBUF, IBUFL or "
     "IBUFH."},
    {".frame",
     ".frame name, type, [dimensions], attributes = contents\nDeclares an array in DDR, which only transfers "
     "reach."},
    {".view", ".view name, frame, [dimensions]\nShows a frame's elements in another shape."},
    {".tiles",
     ".tiles y: count, x: count, SPLIT\nRuns its FETCHes, commands and DRAINs once for each tile, up to "
     ".endtiles. With SPLIT, the cores share out the tiles."},
    {".endtiles", ".endtiles\nEnds a .tiles block."},
    {".core", ".core number\nGives the steps up to .endcore to one core alone."},
    {".endcore", ".endcore\nEnds the steps of a .core."},
    {".param", ".param Pn = expr\nSets one parameter of the command that it stands in."},
    {".param32", ".param32 Pn = expr\nSets the pair of parameters that starts at an even Pn."},
    {".nopair", ".nopair\nTurns off automatic pairing for the command that it stands in."},
    {".continues",
     ".continues\nHas the scalar core prepare this command together with the one before, as it does those of "
     "a CALL."},
    {".allow", ".allow warning, ...\nSilences those warnings for the next instruction or transfer."},
    {".assert", ".assert expr, \"message\"\nIs an error if expr is 0."},
    {".include", ".include \"file\"\nReads another source file here."},
    {".import", ".import \"file.k\"\nCompiles a Kernel-C file, so that CALL can run its kernels."},
    {".if", ".if expr\nKeeps the lines up to .else or .endif unless expr is 0."},
    {".else", ".else\nStarts the lines that .if keeps when its condition is 0."},
    {".endif", ".endif\nEnds an .if."},
    {".rept", ".rept count, name\nRepeats the lines up to .endr. The name counts the turns from 0."},
    {".endr", ".endr\nEnds a .rept."},
    {".macro", ".macro name a, b\nDefines a macro, up to .endm. In it, \\a becomes the text of argument a."},
    {".endm", ".endm\nEnds a macro."},
});

}  // namespace

std::span<const HelpPage> topic_pages() { return topic_table; }
std::span<const HelpPage> statement_pages() { return statement_table; }
std::span<const HelpPage> directive_pages() { return directive_table; }

}  // namespace vcop::debugger
