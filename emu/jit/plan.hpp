#pragma once

// Looks at a run as it stands, and settles once what need not be tested for each access.

#include <array>
#include <span>

#include "emu/context.hpp"
#include "emu/jit/command_summary.hpp"
#include "emu/jit/specialization_key.hpp"
#include "emu/timing/analytic_timer.hpp"

namespace vcop::emu::jit {

/// Addresses that are physically contiguous, and that a memory op may touch without a diagnostic.
struct SafeRange {
  Range addresses{1, 0};  ///< empty if `lo` exceeds `hi`
  PhysicalAddress physical_start = 0;

  bool is_empty() const { return addresses.lo > addresses.hi; }
  PhysicalAddress physical_of(isa::Address address) const {
    return physical_start + static_cast<PhysicalAddress>(address - addresses.lo);
  }
};

struct MemoryOpPlan {
  isa::Base base;
  SafeRange safe_range;
  Range touched;  ///< the part of the safe range that it may touch
};

struct Plan {
  SpecializationKey key;
  SafeOffsets safe_offsets;
  std::array<MemoryOpPlan, max_memory_ops> memory_ops;

  Plan(const Context& context, const CommandSummary& summary, std::span<const Tap> taps);

  /// Whether what it found in a histogram's bins is still so. Without the checks, it reads no other data.
  bool suits_bins(const Context& context, const CommandSummary& summary) const;
};

/// The range that a fact has now.
Range observe(const Context& context, const CommandSummary& summary, const Plan& plan, Fact fact);

/// All the memory that follows on from an address without a break, in both directions.
SafeRange safe_range_around(const Memory& memory, isa::Address address);

}  // namespace vcop::emu::jit
