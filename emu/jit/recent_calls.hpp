// Spares most tiles the planning of their calls. A tile usually starts a command just as the last one that
// had the same copy of the buffers did.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "emu/jit/call.hpp"

namespace vcop::emu::jit {

/// The last two calls of one command.
class RecentCalls {
 public:
  /// All that a plan and a call's frame depend on, apart from the contents of bins. A run with taps, streams,
  /// the checks or an earlier warning depends on more, and is planned each time.
  struct Circumstances {
    const Memory* memory = nullptr;
    Memory::Owners owners{};
    isa::View view{};
    bool keeps_ibuf_marks = true;
    bool may_pass_bounds = false;
    bool stops_anywhere = false;
    base::WarningSet silenced;
    isa::Parameters parameters;
    isa::Increments increments{};
    std::array<std::int32_t, isa::loop_count> counters{};
    std::array<isa::Address, isa::agen_count> agens{};

    Circumstances(const Context& context, bool call_stops_anywhere);
    bool hold_in(const Context& context, bool call_stops_anywhere) const;
  };

  struct Recent {
    std::optional<Circumstances> circumstances;  ///< none if it cannot be used again
    std::optional<Plan> plan;
    Call call;
    /// The cache's generation when the call was prepared, if it has been. Its code lasts as long as that.
    std::optional<std::uint64_t> prepared_at;
  };

  /// A recent call whose plan suits the run as it stands, or else a newly planned one. The reference lasts
  /// until this is next called.
  Recent& find_or_plan(const Context& context, const CommandSummary& summary, std::span<const Tap> taps,
                       bool stops_anywhere);
  void forget();

 private:
  std::array<std::unique_ptr<Recent>, 2> recent_;
  std::size_t oldest_ = 0;
};

}  // namespace vcop::emu::jit
