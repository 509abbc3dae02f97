#pragma once

// A memory op in one iteration: its addresses, and the tests that keep compiled code away from whatever the
// reference engine has to report.

#include "emu/jit/lower/lowering.hpp"

namespace vcop::emu::jit {

/// Elements at offsets of their own from the Start.
struct Elements {
  Vec offsets;
  Vec enabled;  ///< a mask
  Range reach;  ///< of their bytes
  Vec entry{};  ///< if each lane reads one byte from a table of its own, its index
};

class Accessor {
 public:
  Accessor(Lowering& lowering, int number);

  const MemoryOp& memory_op;
  const MemoryOpKey& key;

  /// False, after leaving, if the base's circular code does not exist.
  bool admit_base() const;
  /// The bytes of a span.
  Range span() const;
  /// Whether the run's extent proves that these bytes stay in the safe range.
  bool proves(Range reach) const;

  /// Leaves if a span crosses the end of its ring, or is wide.
  void check_span_alignment() const;
  void check_span_bounds() const;
  /// Leaves if an element is outside the safe range, or crosses the end of its ring.
  void check(const Elements& elements) const;
  /// Hands the cycle model what it wants to know.
  void tap(const Elements& elements) const;

  Elements elements(Vec offsets, Vec enabled) const;
  /// The elements of a COLLAT or an EXP, and their checks.
  Elements stream(Vec enabled) const;
  void check_stream(const Elements& elements) const;

  /// The addresses at these offsets from the Start, wrapped to the ring.
  Vec addresses(Vec offsets) const;
  /// A mask of the elements that start in the slack of the buffer.
  Vec in_slack(const Elements& elements) const;
  Vec safe_range_first() const;
  Vec safe_range_end() const;

  Target target(base::ElementType type, int lanes = isa::lane_count) const;
  /// The 32 bits at each element, or at its marks; 0 where it is not enabled.
  Vec gather(const Elements& elements, bool marks = false) const;
  /// Op::Scatter or Op::Increment, for the first `lanes`.
  void write(Op op, const Elements& elements, Vec values, int lanes = isa::lane_count) const;

 private:
  bool is_ring() const { return key.circular_code != 0; }
  std::int64_t ring_bytes() const { return std::int64_t{512} << key.circular_code; }
  Vec start() const;
  Vec field(std::size_t offset) const;
  /// A mask of the elements that lie in one of CallFrame::segments.
  Vec within_segment(int segment, Vec first) const;
  /// What the host adds to the memory op's origin, if `absolute`, or else to its Start.
  Vec host_offsets(const Elements& elements, bool absolute) const;
  void check_safe_range(Vec first, int bytes, Vec enabled) const;
  void check_ring_end(Vec first, int bytes, Vec enabled) const;
  void check_width(Vec first, Vec bytes, Vec enabled) const;
  bool needs_addresses(const Elements& elements) const { return is_ring() || !proves(elements.reach); }

  Lowering& lowering_;
  int number_;
};

}  // namespace vcop::emu::jit
