// What the pipeline does in each cycle of a stretch of a run, found by running the program again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "emu/sequencer.hpp"

namespace vcop::profile {

/// Both ends are included.
struct CycleRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// The access that a port makes in a cycle.
struct PortAccess {
  const isa::Statement* statement = nullptr;
  std::uint64_t iteration = 0;
  bool is_store = false;
};

struct BeatCycle {
  std::int64_t cycle = 0;
  bool starts_beat = false;
  std::optional<std::uint64_t> beat;           ///< none in the drain
  std::span<const isa::Statement> operations;  ///< those that issue
  emu::PerPort<std::optional<PortAccess>> ports;
  emu::Cause cause = emu::Cause::Ops;
  bool is_operating = false;  ///< false while the pipeline fills, drains or waits for a port
};

/// Receives the cycles in order.
class CycleSink {
 public:
  virtual ~CycleSink() = default;

  virtual void idle(CycleRange range) = 0;
  virtual void run_started(const emu::CommandRun& run) = 0;
  /// `part` is the field of the overhead that the cycle counts in.
  virtual void overhead(std::int64_t cycle, std::int64_t emu::Overhead::* part) = 0;
  virtual void beat(const BeatCycle& cycle) = 0;
};

/// `run` has ended, and kept its timeline. `replay` is a copy of it from before its first step.
void trace_cycles(const emu::Sequencer& run, emu::Sequencer& replay, CycleRange range, CycleSink& sink);

}  // namespace vcop::profile
