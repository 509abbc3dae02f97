#pragma once

// What code is compiled for, besides the instructions. It suits a run that has the same SpecializationKey,
// and whose facts lie within the ranges that the code assumes. Bases, and the trips and steps of loops that
// are not unrolled, are arguments.

#include <array>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "emu/jit/call_frame.hpp"
#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

struct MemoryOpKey {
  std::uint8_t circular_code = 0;
  std::uint8_t last_line_bytes = 0;   ///< see MemoryOp
  bool needs_64_bit_address = false;  ///< its address may need more than 29 bits
  bool staged = false;      ///< a COLLAT that nothing else touches, and so may be written afterwards
  bool unaliased = false;   ///< bins that nothing else touches
  bool unconfined = false;  ///< no buffer confines its elements, so each may be in any of CallFrame::segments
  bool marked = false;      ///< all that it may write is marked already
  bool has_headroom = false;  ///< bins of words that the whole run cannot fill, if its weights are bytes
  bool tapped = false;        ///< the cycle model wants its enabled lanes
  bool tapped_lanes = false;  ///< and their addresses

  // What it may raise, besides leaving its safe range, and so must test for.
  bool may_misalign = false;
  bool may_be_wide = false;
  bool may_conflict = false;
  bool may_be_unset = false;
  bool may_misfit = false;  ///< `store-wrap` or `bin-saturated`
  bool has_slack = false;   ///< where the checks let elements be unset, or wrap

  bool operator==(const MemoryOpKey& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};
static_assert(std::has_unique_object_representations_v<MemoryOpKey>);

struct SpecializationKey {
  bool at_first_iteration = true;  ///< the run is at its first iteration
  bool stops_anywhere = false;     ///< the call must end with its budget, even in the middle of a row
  /// The trips of each loop that is unrolled or has only one, and 0 for the others.
  std::array<std::uint8_t, isa::loop_count> trips{};
  /// The loops whose steps move each generator.
  std::array<LoopSet, isa::agen_count> moves{};
  /// The increments of the unrolled loops.
  isa::Increments increments{};
  /// The parameters that choose what an instruction does: RND, RND_SAT and the patterns of CUST.
  isa::Parameters words;
  std::array<MemoryOpKey, max_memory_ops> memory_ops{};
  /// The operations that must test for `overflow` and for `multiply-range`, by their places in the body.
  std::bitset<isa::max_body> may_overflow;
  std::bitset<isa::max_body> may_cut_factors;

  bool operator==(const SpecializationKey&) const = default;
};

/// What code may assume a range for: a parameter read as signed, a register's lanes on entry, the values of a
/// loop's counter, or the elements that a load will read.
struct Fact {
  static constexpr int first_register = isa::parameter_count;
  static constexpr int first_counter = first_register + isa::vector_count;
  static constexpr int first_load = first_counter + isa::loop_count;
  static constexpr int count = first_load + isa::max_loads;

  int index = 0;

  /// Whether it may differ between two runs with the same parameters.
  constexpr bool is_data() const { return index >= first_load || is_register(); }
  constexpr bool is_register() const { return index >= first_register && index < first_counter; }

  static constexpr Fact of(isa::PReg p) { return {p.number}; }
  static constexpr Fact of(isa::VReg v) { return {first_register + v.number}; }
  static constexpr Fact of_loop(int loop) { return {first_counter + loop}; }
  static constexpr Fact of_load(int memory_op) { return {first_load + memory_op}; }
};

using Facts = std::array<Range, Fact::count>;

/// For each memory op: the offsets from its Start that stay in its safe range throughout the run. `lo` may
/// exceed `hi`.
using SafeOffsets = std::array<Range, max_memory_ops>;

}  // namespace vcop::emu::jit
