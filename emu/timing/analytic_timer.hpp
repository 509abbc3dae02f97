// The cycle model for an engine that does not report each access. The counts are the same as AccessTimer's.
//
//     const std::vector<Tap> taps = taps_of(program, run);
//     if (taps.empty()) beats = timer.beats(program, run, iterations);
//     else { ReplayTimer timer(program, run); timer.feed(...); timer.feed(...); beats = timer.finish(); }
//
// Used like this, they read only the command and its parameters from `run`, so they may be called at any
// point of it. They time runs that do not fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "emu/command_run.hpp"
#include "emu/timing/pipeline.hpp"

namespace vcop::emu {

/// An instruction whose cost depends on data.
struct Tap {
  std::size_t statement = 0;  ///< its place in the body
  bool addresses = false;     ///< whether its lanes' addresses matter, and not only which lanes are enabled
  bool operator==(const Tap&) const = default;
};

/// A run's taps, in the order of the body. Most commands have none: only EXP, PDDA and a predicated SDDA
/// always need one. Other scatters, COLLAT and tables need one only where no buffer confines them to their
/// base's memory, or a COLLAT of words is not aligned.
std::vector<Tap> taps_of(const isa::Program& program, const CommandRun& run);

/// Times runs that have no taps, without their data. It skips ahead once the pipeline's state repeats, and
/// remembers a bounded number of results. One timer serves one program.
class AnalyticTimer {
 public:
  AnalyticTimer();
  AnalyticTimer(const AnalyticTimer&) = delete;
  AnalyticTimer& operator=(const AnalyticTimer&) = delete;
  ~AnalyticTimer();

  /// `iterations` is how many ran: fewer than the trip counts give, after an early exit.
  Beats beats(const isa::Program& program, const CommandRun& run, std::uint64_t iterations);

 private:
  struct Memo;
  std::unique_ptr<Memo> memo_;
};

/// Times a run an iteration at a time, from a record of what its taps did, if it has any. It is a value.
class ReplayTimer {
 public:
  ReplayTimer(const isa::Program& program, const CommandRun& run);
  /// Takes over from another timer between two iterations, where `run` stands. It needs no taps.
  ReplayTimer(const isa::Program& program, const CommandRun& run, const Pipeline& pipeline);
  ReplayTimer(const ReplayTimer& other);
  ReplayTimer& operator=(const ReplayTimer& other);
  ~ReplayTimer();

  /// The next `iterations`. For each, `masks` has the enabled lanes of every tap, and `addresses` has 8
  /// addresses for every tap that wants them: whole ones, wrapped to their ring. Those of disabled lanes, and
  /// all of a store whose condition does not hold, are ignored. A table needs only lane 0's.
  void feed(std::uint64_t iterations, const isa::LaneMask* masks, const std::int32_t* addresses);
  const Pipeline& pipeline() const;
  Beats finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vcop::emu
