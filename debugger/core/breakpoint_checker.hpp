// Finding the steps at which breakpoints and watchpoints stop a run.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "debugger/core/breakpoint.hpp"
#include "debugger/core/byte_range.hpp"
#include "debugger/core/history.hpp"

namespace vcop::debugger {

/// Steps a history, and tells when an enabled breakpoint or watchpoint would stop it.
class BreakpointChecker : private emu::Observer {
 public:
  BreakpointChecker(History& history, const Breakpoints& breakpoints);

  bool empty() const { return breaks_.empty() && watches_.empty(); }
  /// The first breakpoint that holds where the run stands.
  std::optional<Hit> breakpoint() const;
  /// Takes one step, and gives the watchpoints that it trips.
  std::vector<Hit> step();
  /// History::leap(), if no breakpoint can hold and no watchpoint trip in the present run of a command.
  bool leap(Horizon horizon);

 private:
  /// An element that the step reads or writes.
  struct Touch {
    std::int64_t index;
    std::int64_t before;
    std::optional<int> lane;
  };
  /// What the present step has done to a watchpoint.
  struct StepEffect {
    std::vector<Touch> touches{};  ///< if it watches memory
    bool register_used = false;
    bool moved_into = false;
    bool buffer_written = false;   ///< one that its expression reads
    std::optional<Hit> verdict{};  ///< of its condition, before the loops stepped
    bool tested = false;
  };
  struct Watch {
    const Breakpoint* breakpoint;
    StepEffect effect{};
    // Unless it watches memory, its value is kept, and is worked out again only when its inputs change.
    std::vector<std::int64_t> values{};
    std::vector<std::int64_t> other_inputs{};
  };

  void executing(const emu::Context& context, const isa::Statement& statement) override;
  void accessing(const emu::Context& context, const isa::Statement& statement,
                 const emu::Access& access) override;
  void executed(const emu::Context& context, const isa::Statement& statement) override;
  void moving(const emu::Machine& machine, const emu::Move& move) override;

  const State& now() const { return history_.now(); }
  bool may_stop_run() const;
  bool may_hold(const Breakpoint& breakpoint, const WrittenPlaces& written) const;
  bool may_trip(const Breakpoint& breakpoint, const WrittenPlaces& written) const;
  std::optional<Hit> test_condition(const Breakpoint& breakpoint) const;
  void test_condition_early(Watch& watch) const;
  void note_write(const emu::Machine& machine, const ByteRange& bytes);
  void update_values(Watch& watch, bool always) const;
  template <class Visit>
  bool any_element(const Lvalue& lvalue, const emu::Machine& machine, const ByteRange& bytes,
                   Visit visit) const;
  std::optional<Touch> first_touch(const Lvalue& lvalue, const emu::Rows& rows, bool changed) const;
  std::optional<Hit> tripped(Watch& watch) const;
  bool describe_memory(Watch& watch, Hit& hit) const;

  History& history_;
  std::vector<const Breakpoint*> breaks_;
  std::vector<Watch> watches_;
  Time valued_at_ = -1;                        ///< the moment of the watches' values
  Time stoppable_run_ = -1;                    ///< the State::run_began() of the latest run that may stop
  std::unique_ptr<emu::Machine> before_move_;  ///< kept only for a transfer into something watched
};

}  // namespace vcop::debugger
