// The reference engine's arithmetic.
#pragma once

#include <array>
#include <cstdint>

#include "isa/instruction.hpp"
#include "isa/parameters.hpp"

namespace vcop::emu::reference {

/// Rounds, truncates or shifts, exactly.
constexpr std::int64_t scaled(std::int64_t x, isa::Scale scale) {
  switch (scale.mode) {
    case isa::Rounding::Round: return (x + (std::int64_t{1} << scale.shift >> 1)) >> scale.shift;
    case isa::Rounding::Truncate: return x >> scale.shift;
    case isa::Rounding::ShiftLeft: return x << scale.shift;
    case isa::Rounding::None: break;
  }
  return x;
}

constexpr std::int64_t saturated(std::int64_t x, const isa::Bounds& bounds) {
  return x >= bounds.hi ? bounds.hi_set : x < bounds.lo ? bounds.lo_set : x;
}

/// Executes an operation on the registers. The caller sees to the condition of VCMOV, and to VEXITNZ.
void operate(const isa::Operation& operation, const isa::Scale& scale,
             std::array<isa::Lanes, isa::vector_count>& vectors);

}  // namespace vcop::emu::reference
