#pragma once

// The checks of Settings::check that depend on values. Each leaves just where emu/checks would warn, and
// makes no code if the ranges show that it cannot.

#include "emu/jit/lower/accessor.hpp"

namespace vcop::emu::jit {

/// lower_operation() for the operation at a place in the body, with `multiply-range` and `overflow`.
void lower_checked_operation(Lowering& lowering, std::size_t statement);

/// `uninit-read`, or `uninit-bins`. The elements must have passed their other tests.
void check_marks(Lowering& lowering, const Accessor& from, const Elements& elements);
void check_marks(Lowering& lowering, const Accessor& from, const isa::Load& load);

/// `store-wrap`, for values that are rounded and saturated.
void check_stored_values(Lowering& lowering, const Accessor& to, const Elements& elements, Vec values);

/// `overflow` in a histogram's VADD, and `bin-saturated`.
void check_bins(Lowering& lowering, const Accessor& bins, const Elements& elements, Vec weights);

}  // namespace vcop::emu::jit
