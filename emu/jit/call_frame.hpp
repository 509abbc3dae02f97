#pragma once

// All that passes between the engine and compiled code.

#include <array>
#include <cstdint>

#include "emu/jit/x86/slot.hpp"
#include "isa/command.hpp"

namespace vcop::emu::jit {

/// A memory op is an instruction that touches memory. They are numbered in the order of the body.
inline constexpr int max_memory_ops = isa::max_loads + isa::max_stores;

struct MemoryOpFields {
  std::uintptr_t origin;   ///< where address 0 would be in the host's memory, as seen from the safe range
  std::uintptr_t base;     ///< the same for the base address, or for the start of its ring
  std::uintptr_t staging;  ///< where a staged COLLAT would have put its first element
  std::int64_t address;    ///< of the base
  std::int64_t pointer;    ///< the bytes that a COLLAT or an EXP has moved
  /// The safe range: the addresses from `first` to before `end` are physically contiguous, and
  /// raise nothing.
  std::int32_t first;
  std::int32_t end;
  std::int32_t to_physical;  ///< what turns an address in the safe range into its physical address
  /// If its buffer has slack: where that starts, where the data starts and ends, and where the slack ends.
  std::array<std::int32_t, 4> slack{};
};

/// Addresses that VCOP reaches, from `first` to before `end`, physically contiguous. No view has
/// more than 3.
struct Segment {
  std::int32_t first;
  std::int32_t end;
  std::int32_t to_physical;
};
inline constexpr int max_segments = 3;

struct CallFrame {
  /// The step before the first iteration, which no loop makes.
  static constexpr int first_level = -1;
  /// One for each register, and then those of a packed loop.
  static constexpr int variable_count = 3 * isa::vector_count;

  std::array<std::int32_t, isa::loop_count> counters;
  std::array<std::int32_t, isa::loop_count> last;  ///< each counter's last value
  std::int64_t budget;                             ///< counts down, by one for each pass through the body
  std::int32_t level;                              ///< the loop that stepped last
  std::uint32_t exit;                              ///< bit n is set by a VEXITNZ whose isa::ExitScope is n
  std::uint32_t may_pack;                          ///< 1 if the run's accesses allow the packed loop
  std::uint32_t has_packed;                        ///< set to 1 when that loop runs
  std::array<std::int64_t, isa::agen_count> agens;
  /// What each loop adds to each generator. An outer loop's step also undoes the row's last.
  std::array<std::array<std::int64_t, isa::agen_count>, isa::loop_count> steps;
  std::array<MemoryOpFields, max_memory_ops> memory_ops;
  std::array<Segment, max_segments> segments;  ///< set only if a memory op is unconfined
  /// The parameters, with room to read 32 bits at the last.
  std::array<std::uint16_t, isa::parameter_count + 2> parameters;
  isa::LaneMask* tapped_masks;
  std::int32_t* tapped_lanes;
  std::uintptr_t stack;  ///< the caller's stack pointer

  std::array<Slot, variable_count> variables;
  std::array<Slot, isa::vector_count> results;  ///< the registers after the last complete pass
  Slot scratch;
  ShuffleTable table;  ///< for a packed loop's Op::Lookup
};

}  // namespace vcop::emu::jit
