// What a packed loop needs of a run, and can only be tested as the run starts.
#pragma once

#include "emu/jit/pack/packing.hpp"
#include "emu/jit/plan.hpp"

namespace vcop::emu::jit {

/// Returns whether the packed loop may run in this call. If so, CallFrame::table is ready for its lookup.
bool prepare_packed_loop(const Packing& packing, const Context& context, const CommandSummary& summary,
                         const Plan& plan, CallFrame& frame);

}  // namespace vcop::emu::jit
