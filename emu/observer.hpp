// The interface through which checks, traces and the debugger watch a run.
#pragma once

#include <optional>
#include <span>

#include "emu/access.hpp"
#include "emu/command_run.hpp"
#include "emu/machine.hpp"

namespace vcop::emu {

struct Context;

/// A descriptor of a DMA, a FETCH or a DRAIN, as it is about to run.
struct Move {
  isa::Descriptor descriptor;
  /// For an end in a local buffer, the physical address of that buffer's first byte.
  std::optional<PhysicalAddress> physical_source;
  std::optional<PhysicalAddress> physical_target;
  base::Span span;
  Tile tile;
};

/// Carries what happens to traces, checks and watchpoints. A run that is observed uses the reference engine.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void command_started(const Context& /*context*/) {}
  /// Only for an instruction that happens in this iteration. Its operands are intact.
  virtual void executing(const Context& /*context*/, const isa::Statement& /*statement*/) {}
  /// The access is sound. It has not yet changed memory or a register, and the timer has not seen it.
  virtual void accessing(const Context& /*context*/, const isa::Statement& /*statement*/,
                         const Access& /*access*/) {}
  /// Not after a fault.
  virtual void executed(const Context& /*context*/, const isa::Statement& /*statement*/) {}
  /// After the timer's beat, and before the counters step.
  virtual void iteration_ended(const Context& /*context*/) {}
  virtual void command_ended(const Context& /*context*/) {}
  virtual void moving(const Machine& /*machine*/, const Move& /*move*/) {}
};

using Observers = std::span<Observer* const>;

}  // namespace vcop::emu
