// Which instructions happen in which iterations of a run, worked out without stepping.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/command_run.hpp"

namespace vcop::debugger {

/// Iterations count from 0. None that is named here may be the run's last, and nothing may have been `set` in
/// its counters or parameters.
class Timetable {
 public:
  explicit Timetable(const emu::CommandRun& run);

  /// How many instructions happen before an iteration.
  std::int64_t steps_before(std::int64_t iteration) const;
  /// The latest iteration in [first, last] that has at most `steps` between the start of `first` and its own.
  std::int64_t furthest(std::int64_t first, std::int64_t last, std::int64_t steps) const;

  /// The iterations in [first, end) in which some instruction happens for the last time, in order.
  std::vector<std::int64_t> last_times(std::int64_t first, std::int64_t end) const;
  /// The same, with those in which some instruction happens first, from `first` on and after each of them.
  std::vector<std::int64_t> last_and_next_times(std::int64_t first, std::int64_t end) const;

 private:
  /// The instructions that happen in the same iterations: those that follow a step of one of `loops` and the
  /// very first, or for stores those that such a step follows.
  struct Group {
    unsigned loops = 0;
    int lead = 0;  ///< 1 for stores, and else 0
    int instructions = 0;
  };

  void add(unsigned loops, int lead);
  std::optional<std::int64_t> last_before(const Group& group, std::int64_t end) const;
  std::optional<std::int64_t> first_from(const Group& group, std::int64_t first) const;

  std::array<std::int64_t, isa::loop_count> trips_{};
  std::array<std::int64_t, isa::loop_count> turn_{};  ///< the iterations in one trip of each loop
  unsigned stepping_ = 0;                             ///< the loops that have more than one trip
  std::vector<Group> groups_;
};

}  // namespace vcop::debugger
