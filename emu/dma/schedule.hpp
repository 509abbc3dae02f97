// When transfers and commands would happen on the chip, and the cycles of a whole run.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "emu/ddr/ddr.hpp"
#include "emu/dma/core_clock.hpp"
#include "emu/dma/figures.hpp"
#include "emu/shared_vector.hpp"

namespace vcop::emu {

/// Lays one core's activities out in time. They arrive in the order of the program, and a tile's stages one
/// after another.
///
/// A core that shares DDR cannot know its times alone. Its schedule only writes a script, and meet() plays
/// the scripts of all cores together.
class Schedule {
 public:
  Schedule(const DmaFigures& figures, bool keep_timeline, bool is_shared = false)
      : figures_(figures), is_shared_(is_shared), clock_(figures, keep_timeline), ddr_(figures) {}

  void add(const Activity& activity);
  void wait_for_dma() { take(Action::WaitForDma); }
  void wait_for_vcop() { take(Action::WaitForVcop); }
  void wait_for_all();
  void switch_buffers() { take(Action::Switch); }
  /// The scalar core reads a local memory: it waits for VCOP, takes the memory, and gives it back.
  void borrow_memory() { add({.is_borrow = true}); }

  /// Between these two, each tile's activities are followed by end_tile(). If `pipelined`, three tiles
  /// overlap.
  void begin_tiles(bool pipelined);
  void end_tile();
  void end_tiles();

  /// Lays out what shared schedules have taken since they last met, and leaves all at the time of the last to
  /// finish. They come in the order of their cores, and each has waited for all that it started.
  static void meet(std::span<Schedule* const> cores);

  /// Of a shared schedule: up to the last meet().
  Totals totals() const;
  /// Descriptors appear in it once something has waited for them, as the end of the program does.
  const std::vector<Interval>& timeline() const { return clock_.timeline(); }
  /// The memory that its lists take, leaving out what it shares with `other`.
  std::int64_t bytes_apart_from(const Schedule& other) const;

 private:
  enum class Action : std::uint8_t { Issue, Switch, WaitForVcop, WaitForDma };
  struct Script {
    SharedVector<Action> actions;
    SharedVector<Activity> activities;  ///< one for each Issue
  };
  class Player;
  /// A tile's activities, by track.
  using Stages = std::array<std::vector<Activity>, 3>;

  void issue(const Activity& activity);
  void take(Action action);
  void run_phase(const Stages& fetched, const Stages& computed, const Stages& drained);

  DmaFigures figures_;
  bool is_shared_;
  CoreClock clock_;
  Ddr ddr_;  ///< among shared schedules, core 0's serves all
  Script script_;
  bool in_tiles_ = false;
  bool pipelined_ = false;
  std::array<Stages, 3> tiles_;  ///< those that are being fetched, computed and drained
};

}  // namespace vcop::emu
