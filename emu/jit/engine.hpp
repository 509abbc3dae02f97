#pragma once

// The JIT engine. docs/performance.md tells how it works.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "emu/checks/blocks.hpp"
#include "emu/context.hpp"
#include "emu/jit/jit_timer.hpp"

namespace vcop::emu::jit {

/// Why the JIT cannot run in this build or on this host; empty if it can.
std::string_view unavailable_reason();

/// How many calls of compiled code ran several iterations at once, in 8-bit and in 16-bit lanes.
struct NarrowCalls {
  std::uint64_t in_bytes = 0;
  std::uint64_t in_halfwords = 0;
  std::uint64_t across_rows = 0;  ///< of both kinds, those that ran several rows at once
};

/// Compiles and runs the commands of one program. What it keeps of a run is used again only in the same
/// circumstances (see RecentCalls), so snapshots can share it, even across threads.
class Engine {
 public:
  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  /// Compiled code makes every check of Settings::check but two, `stale-read` and `block-overwritten`. This
  /// says which of them a run's addresses leave open; it is empty if they rule out both.
  std::string_view obstacle_to_checks(const Context& context, BlockGuard& blocks);
  /// Makes the timer for a run that is about to start.
  JitTimer timer(const isa::Program& program, const CommandRun& run);
  /// Runs until the run is done or faults, or for a slice short enough to keep the caller responsive. An
  /// iteration that raises a diagnostic goes to the reference engine, which words it. If any other does, the
  /// result says why. `timer` is null with timing off, and else among the context's observers if it has
  /// taps.
  std::string advance(const Context& context, JitTimer* timer);
  /// Runs exactly `iterations` of a run that is the reference engine's, unseen by its observers, and takes
  /// its timer along. It stops sooner at an early exit, and before any iteration that advance() would hand
  /// over.
  void leap(const Context& context, std::uint64_t iterations);
  /// The beats of a run that is done.
  Beats beats(const Context& context, JitTimer& timer);

  /// After a change to the buffers that a command's statements belong to. Its code is kept.
  void rebind(const isa::Program& program, const isa::Command& command);

  std::uint64_t compilations() const;
  NarrowCalls narrow_calls() const;
  std::size_t code_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vcop::emu::jit
