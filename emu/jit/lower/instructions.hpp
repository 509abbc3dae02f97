#pragma once

// Each instruction, in the terms of the graph. `site` is its number among the command's sites.

#include "emu/jit/lower/lowering.hpp"

namespace vcop::emu::jit {

void lower_load(Pass& pass, const isa::Load& load, int site);
/// After lower_load(), for a load that happens only in the first iteration. Such loads bring in weights and
/// masks, which are usually far smaller than their type, and which can be looked at beforehand.
void narrow_still_load(Pass& pass, const isa::Load& load, int site);
void lower_operation(Pass& pass, const isa::Operation& operation);

/// All of an iteration's stores are checked before any is made.
void check_store(Pass& pass, const isa::Store& store, int site);
void make_store(Pass& pass, const isa::Store& store, int site);

void lower_lookup(Pass& pass, const isa::TableLoad& load, int site);
/// The pointer moves only once the stores have passed their checks.
void lower_expansion(Pass& pass, int site);
void finish_expansion(Pass& pass, int site);
/// VHLD, VADD and VHST together.
void lower_histogram(Pass& pass, const isa::HistLoad& load, int site);

}  // namespace vcop::emu::jit
