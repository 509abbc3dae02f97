#pragma once

#include <cstddef>
#include <cstdint>

#include "emu/access.hpp"
#include "emu/command_run.hpp"

namespace vcop::emu {

/// The cycles of a command that are not beats.
struct Overhead {
  std::int64_t decode = 0;
  std::int64_t fetch = 0;
  std::int64_t pipeline = 0;

  std::int64_t cycles() const { return decode + fetch + pipeline; }
  Overhead& operator+=(const Overhead& other);
};

/// `last_beats` are those of the command before, or -1 if there was none.
Overhead overhead_of(const isa::Command& command, int repeat, std::int64_t last_beats);

/// The beats of one or more runs, drain included.
struct Beats {
  std::int64_t cycles = 0;

  Beats& operator+=(const Beats& other);
};

/// The cycle model of one run of a command. It is a value, so that a snapshot can hold it.
class Timer {
 public:
  explicit Timer(const CommandRun& run);

  /// `statement` is a place in the body.
  void access(std::size_t statement, const Access& access);
  void end_iteration();
  Beats finish();
};

}  // namespace vcop::emu
