#pragma once

// Looks at a run as it stands, and settles once what need not be tested for each access.

#include <array>
#include <span>

#include "emu/context.hpp"
#include "emu/jit/command_summary.hpp"
#include "emu/jit/specialization_key.hpp"
#include "emu/timing/analytic_timer.hpp"

namespace vcop::emu::jit {

/// Addresses that lie in consecutive cells, and that a site may touch without a diagnostic.
struct Window {
  Range addresses{1, 0};  ///< empty if `lo` exceeds `hi`
  Cell first_cell = 0;

  bool is_empty() const { return addresses.lo > addresses.hi; }
  Cell cell_of(isa::Address address) const { return first_cell + static_cast<Cell>(address - addresses.lo); }
};

struct SitePlan {
  isa::Base base;
  Window window;
  Range touched;  ///< the part of the window that it may touch
};

struct Plan {
  Shape shape;
  Rooms rooms;
  std::array<SitePlan, max_sites> sites;

  Plan(const Context& context, const Outline& outline, std::span<const Tap> taps);
};

/// The range that a fact has now.
Range observe(const Context& context, const Outline& outline, const Plan& plan, Fact fact);

/// All the memory that follows on from an address without a break, in both directions.
Window window_around(const Memory& memory, isa::Address address);

}  // namespace vcop::emu::jit
