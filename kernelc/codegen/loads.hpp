// When the machine repeats a load, as far as the compiler can tell from a command's parameters.
#pragma once

#include <cstdint>

#include "isa/assertion.hpp"
#include "kernelc/ir.hpp"

namespace vcop::kernelc {

/// Whether the nest has too few loops to reach this one. Loops count from 0, which is I1.
bool is_missing(const ir::Command& command, int loop);
/// A loop's trip count, less one.
isa::Formula last_trip(const ir::Command& command, int loop);

/// Whether a load happens each time that a loop around it steps. It does not if that loop's increment is 0.
enum class Repetition : std::uint8_t { Certain, DependsOnArguments, Skipped };
Repetition repetition_of(const ir::Command& command, const ir::Load& load);

/// The warning for a call in which the load is skipped, although its register has been given to other values.
isa::Assertion load_must_repeat(const ir::Command& command, const ir::Statement& load,
                                const ir::Vector& vector);
/// The warning for a call in which the load is skipped, although an operation has changed its vector.
isa::Assertion host_repeats_load(const ir::Command& command, const ir::Statement& load,
                                 const ir::Vector& vector);

}  // namespace vcop::kernelc
