#pragma once

// Each instruction, in the terms of the graph. `memory_op` is its number among the command's memory ops.

#include "emu/jit/lower/lowering.hpp"

namespace vcop::emu::jit {

void lower_load(Lowering& lowering, const isa::Load& load, int memory_op);
void lower_operation(Lowering& lowering, const isa::Operation& operation);

/// All of an iteration's stores are checked before any is made.
void check_store(Lowering& lowering, const isa::Store& store, int memory_op);
void make_store(Lowering& lowering, const isa::Store& store, int memory_op);

void lower_lookup(Lowering& lowering, const isa::TableLoad& load, int memory_op);
/// The pointer moves only once the stores have passed their checks.
void lower_expansion(Lowering& lowering, int memory_op);
void finish_expansion(Lowering& lowering, int memory_op);
/// VHLD, VADD and VHST together.
void lower_histogram(Lowering& lowering, const isa::HistLoad& load, int memory_op);

}  // namespace vcop::emu::jit
