#include "emu/dma/schedule.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>

namespace vcop::emu {
namespace {

constexpr int fetch_track = static_cast<int>(Track::Fetch);
constexpr int drain_track = static_cast<int>(Track::Drain);
constexpr int compute_track = static_cast<int>(Track::Compute);

}  // namespace

/// Plays a script on a clock.
class Schedule::Player {
 public:
  Player(const Script& script, CoreClock& clock) : script_(&script), clock_(&clock) {}

  /// Plays all to their ends. Each runs ahead until it waits for DMA, so DDR always knows of every descriptor
  /// that could come before the one that it finishes next.
  static void play(std::span<Player> cores, Ddr& ddr) {
    for (int core = 0; core < std::ssize(cores); ++core) cores[core].resume(ddr, core);
    while (const std::optional<Completion> completion = ddr.finish_next()) {
      const int core = CoreClock::core_of(*completion);
      cores[core].clock_->finish(*completion);
      cores[core].resume(ddr, core);
    }
  }

 private:
  void resume(Ddr& ddr, int core) {
    for (; action_ < script_->actions.size(); ++action_) {
      switch (script_->actions[action_]) {
        case Action::Issue: clock_->issue(script_->activities[activity_++]); break;
        case Action::Switch: clock_->switch_buffers(); break;
        case Action::WaitForVcop: clock_->wait_for_vcop(); break;
        case Action::WaitForDma:
          if (!clock_->wait_for_dma(ddr, core)) return;
          break;
      }
    }
  }

  const Script* script_;
  CoreClock* clock_;
  std::size_t action_ = 0;
  std::size_t activity_ = 0;
};

void Schedule::meet(std::span<Schedule* const> cores) {
  Ddr& ddr = cores.front()->ddr_;
  std::vector<std::int64_t> ends_alone;
  std::vector<Player> players;
  for (Schedule* core : cores) {
    CoreClock clock(core->figures_, false);
    clock.wait_for_cores(core->clock_.now(), 0);
    Ddr own = ddr;
    Player alone(core->script_, clock);
    Player::play({&alone, 1}, own);
    ends_alone.push_back(clock.now());
    players.emplace_back(core->script_, core->clock_);
  }
  Player::play(players, ddr);

  std::int64_t end = 0;
  for (const Schedule* core : cores) end = std::max(end, core->clock_.now());
  for (std::size_t n = 0; n < cores.size(); ++n) {
    cores[n]->clock_.wait_for_cores(end, ends_alone[n]);
    cores[n]->script_ = {};
  }
}

void Schedule::add(const Activity& activity) {
  if (in_tiles_) {
    tiles_[0][static_cast<int>(activity.track)].push_back(activity);
  } else {
    issue(activity);
  }
}

void Schedule::issue(const Activity& activity) {
  if (activity.by_scalar_core) wait_for_all();
  if (is_shared_) {
    script_.actions.push_back(Action::Issue);
    script_.activities.push_back(activity);
  } else {
    clock_.issue(activity);
  }
}

/// Any action but Issue.
void Schedule::take(Action action) {
  if (is_shared_) {
    script_.actions.push_back(action);
  } else if (action == Action::Switch) {
    clock_.switch_buffers();
  } else if (action == Action::WaitForVcop) {
    clock_.wait_for_vcop();
  } else {
    while (!clock_.wait_for_dma(ddr_, 0)) clock_.finish(*ddr_.finish_next());
  }
}

void Schedule::wait_for_all() {
  wait_for_dma();
  wait_for_vcop();
}

void Schedule::begin_tiles(bool pipelined) {
  in_tiles_ = true;
  pipelined_ = pipelined;
}

void Schedule::end_tile() {
  if (pipelined_) {
    run_phase(tiles_[0], tiles_[1], tiles_[2]);
    std::ranges::rotate(tiles_, tiles_.end() - 1);
  } else {
    run_phase(tiles_[0], {}, {});
    run_phase({}, tiles_[0], {});
    run_phase({}, {}, tiles_[0]);
  }
  for (std::vector<Activity>& activities : tiles_[0]) activities.clear();
}

void Schedule::end_tiles() {
  // Two empty tiles push the last two through the pipeline.
  end_tile();
  end_tile();
  tiles_ = {};
  in_tiles_ = false;
}

/// Starts one stage of each of three tiles, waits for them all, and hands the buffers over.
void Schedule::run_phase(const Stages& fetched, const Stages& computed, const Stages& drained) {
  if (fetched[fetch_track].empty() && computed[compute_track].empty() && drained[drain_track].empty()) return;
  // The scalar core makes its copies first, and then starts the rest.
  for (const bool by_scalar_core : {true, false}) {
    unsigned draining = 0;
    for (const Activity& activity : drained[drain_track]) {
      if (activity.by_scalar_core != by_scalar_core) continue;
      issue(activity);
      draining |= activity.ports;
    }
    for (Activity activity : fetched[fetch_track]) {
      // A memory is drained before it is fetched into.
      activity.after_drains = (activity.ports & draining) != 0;
      if (activity.by_scalar_core == by_scalar_core) issue(activity);
    }
  }
  for (const Activity& activity : computed[compute_track]) issue(activity);
  wait_for_all();
  switch_buffers();
}

std::int64_t Schedule::bytes_apart_from(const Schedule& other) const {
  return clock_.bytes_apart_from(other.clock_) + script_.actions.bytes_apart_from(other.script_.actions) +
         script_.activities.bytes_apart_from(other.script_.activities);
}

Totals Schedule::totals() const {
  Totals totals = clock_.totals();
  totals.ddr = ddr_.time();
  return totals;
}

}  // namespace vcop::emu
