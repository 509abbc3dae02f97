// A run that the user moves forwards and backwards.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "debugger/core/breakpoint.hpp"
#include "debugger/core/history.hpp"
#include "debugger/core/provenance.hpp"
#include "debugger/core/state_view.hpp"

namespace vcop::debugger {

enum class StopReason : std::uint8_t { Start, Arrived, Hit, Warning, Fault, Interrupted, End };

/// Why a run stands where it does.
struct StopEvent {
  StopReason reason = StopReason::Start;
  std::vector<Hit> hits{};          ///< a breakpoint, or every watchpoint that one step tripped
  base::Diagnostics diagnostics{};  ///< that have not been reported before; a fault, every time
  std::string cause{};              ///< the name of the warning or the fault that stopped the run
  bool backwards = false;
};

/// One run of a program under the user's control. Each way of moving ends early at a breakpoint, a
/// watchpoint, a warning, a fault or an interruption, and stop() then says why it ended.
///
/// A warning or a fault takes its instruction back, so the run stands before it with the state intact.
/// A watchpoint leaves the view just after its instruction, with the counters of that iteration.
///
/// Several cores take turns. Motion counts the steps of the core that is shown, and the others run as far as
/// they must. Breakpoints and watchpoints hold on every core, and whichever one stops the run is then shown.
class Session {
 public:
  using Vectors = std::array<isa::Lanes, isa::vector_count>;

  explicit Session(const emu::Sequencer& start, HistoryLimits limits = {}, State::Poll poll = {});

  const isa::Program& program() const { return state().program(); }
  const State& state() const { return other_core_ ? *other_core_ : history_.now(); }
  const History& history() const { return history_; }
  StateView view() const {
    return earlier_ && !other_core_ ? StateView(state(), *earlier_) : StateView(state());
  }
  const StopEvent& stop() const { return stop_; }
  /// Every warning that has been reported, wherever the run stands now.
  const base::Diagnostics& warnings() const { return reported_; }
  /// The registers as they were at the stop before this one.
  const Vectors& previous_vectors() const { return previous_vectors_; }
  /// The element of the present access that `origin` or a watchpoint has singled out.
  std::optional<int> marked_element() const { return marked_element_; }
  /// The lane of the present instruction's result that `origin` has singled out.
  std::optional<LanePlace> marked_lane() const { return marked_lane_; }

  /// Shows another core, as it stands now. The run does not move.
  void show_core(int core);

  /// Runs instructions. A negative count goes backwards.
  void step(std::int64_t count);
  /// Runs iterations, to the same place in the body. A step outside a command counts as one.
  void next(std::int64_t count);
  /// Runs until a loop, from 0 for I1, has made its last trip; with none, until the command has ended.
  void finish(std::optional<int> loop);
  void finish_tile();
  /// Runs to a location; with none, to the first thing that comes later in the program, and so out of a loop.
  void until(const std::optional<BreakpointLocation>& location);
  void resume();
  void resume_backwards();
  /// Runs past breakpoints and warnings.
  void run_to_end();
  /// Goes to just before the instruction or the transfer that made a value, and marks its lane.
  void go_before(const ValueNode& value);

  // These three leave the run where it stands, even if they throw.
  Provenance trace(const ValueNode& value, const TraceLimits& limits);
  /// Traces the value that a lane or an element has at the end of the run, or before its fault.
  Provenance trace_at_end(const Lvalue& lvalue, const TraceLimits& limits);
  /// The `value` that a tile's commands left in an element, ready to be traced. The run has passed that tile.
  ValueNode probed_value(std::size_t step, std::size_t tile, const Lvalue& element, std::int64_t value);

  /// Edits the core that is shown. Throws an Error if the values do not fit.
  void set(Edit edit);

  Breakpoints breakpoints;
  base::WarningPolicy warning_policy;  ///< a warning that it only prints does not stop the run

 private:
  /// Where a motion ends.
  struct Goal {
    std::function<bool(const State&)> is_met;
    /// How far a leap from a state in a command can go without passing it. Most lie outside commands.
    std::function<Horizon(const State&)> horizon_from = [](const State& /*state*/) { return Horizon{}; };
  };

  template <class Motion>
  void move(const Motion& motion);
  template <class Search>
  auto excursion(const Search& search);
  void run_until(const Goal& goal);
  void run_back_until(const std::function<bool(const State&)>& has_passed, const Goal& goal);
  bool has_met(const Goal& goal) const { return state().core() == moving_core_ && goal.is_met(state()); }
  Horizon horizon_for(const Goal& goal) const {
    return state().core() == moving_core_ && state().can_leap() ? goal.horizon_from(state()) : Horizon{};
  }
  void run_back_to(Time floor);
  /// Of the core whose steps the present motion counts, as it stood before the motion.
  const State& departure() const { return departure_ ? *departure_ : history_.now(); }
  void leave_watch();
  bool take_diagnostics(std::size_t known);
  void stop_at(std::vector<Hit> hits);

  History history_;
  std::unique_ptr<State>
      other_core_;                    ///< the present, if it is shown from a core that does not have the turn
  std::unique_ptr<State> departure_;  ///< that state, while a motion leaves it
  int moving_core_ = 0;               ///< whose steps the present motion counts
  StopEvent stop_;
  Vectors previous_vectors_;
  std::optional<int> marked_element_;
  std::optional<LanePlace> marked_lane_;
  std::unique_ptr<State> earlier_;  ///< before the instruction that tripped a watchpoint
  Time tripped_ = -1;               ///< the moment before that instruction, while the run leaves it
  bool moved_ = false;
  base::Diagnostics reported_;
};

}  // namespace vcop::debugger
