// Spares most tiles their plan. A tile usually starts a command just as the last one that had the same copy
// of the buffers did.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "emu/jit/plan.hpp"

namespace vcop::emu::jit {

/// The last two plans of one command.
class RecentPlans {
 public:
  /// The plan for the run as it stands. The reference lasts until the next call.
  Plan& plan(const Context& context, const CommandSummary& summary, std::span<const Tap> taps);

 private:
  /// All that a plan depends on, if it depends on no data and on no earlier warning.
  struct Circumstances {
    isa::Parameters parameters;
    isa::Increments increments{};
    std::array<std::int32_t, isa::loop_count> counters{};
    std::array<isa::Address, isa::agen_count> agens{};
    bool may_pass_bounds = false;
    isa::View view{};
    std::array<isa::Owner, isa::region_count> owners{};
    base::WarningSet silenced;

    bool operator==(const Circumstances&) const = default;
  };
  struct Recent {
    std::optional<Circumstances> circumstances;
    std::optional<Plan> plan;
  };

  static std::optional<Circumstances> circumstances_of(const Context& context, const CommandSummary& summary);

  std::array<Recent, 2> recent_;
  std::size_t oldest_ = 0;
};

}  // namespace vcop::emu::jit
