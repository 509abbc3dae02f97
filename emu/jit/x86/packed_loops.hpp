// The control flow of the loops in narrow lanes. Each falls through if it cannot run.
#pragma once

#include "emu/jit/x86/output.hpp"

namespace vcop::emu::jit::x86 {

/// Takes as many passes of the row as it can. It goes to `row_ended` if it leaves none for the ordinary body.
void emit_packed_loop(Output& output, const PackedLoop& loop, const Label& row_ended);

/// From the start of a row, takes as many rows as it can. Then it goes to `pass`, with the state of the last
/// pass that it ran.
void emit_packed_rows(Output& output, const PackedRows& rows, const Label& pass);

}  // namespace vcop::emu::jit::x86
