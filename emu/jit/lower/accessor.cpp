#include "emu/jit/lower/accessor.hpp"

#include <algorithm>

namespace vcop::emu::jit {
namespace {

/// An address, or the distance from one to its physical address.
Vec frame_number(Builder& build, std::size_t offset) {
  return build.make(Op::Field, Range::of_bits(21), {}, static_cast<std::int64_t>(offset));
}

Vec segment_field(Builder& build, int segment, std::size_t offset) {
  return frame_number(build, offsetof(CallFrame, segments) + segment * sizeof(Segment) + offset);
}

/// For an input that means "all lanes" when it is left out.
Vec unless_all(Vec mask) { return mask.is(-1) ? Vec{} : mask; }

}  // namespace

Accessor::Accessor(Lowering& lowering, int number)
    : memory_op(lowering.request.memory_ops[number]),
      key(lowering.request.key.memory_ops[number]),
      lowering_(lowering),
      number_(number) {}

bool Accessor::admit_base() const {
  if (key.circular_code <= isa::Base::max_circular_code) return true;
  lowering_.leave();
  return false;
}

Range Accessor::span() const { return memory_op.span(lowering_.request.key.words); }

bool Accessor::proves(Range reach) const {
  const bool proven = lowering_.request.safe_offsets[number_].contains(reach);
  Reach& reaches = lowering_.premises.reaches[number_];
  std::optional<Range>& known = proven ? reaches.trusted : reaches.tested;
  known = hull(known.value_or(reach), reach);
  return proven;
}

Target Accessor::target(base::ElementType type, int lanes) const {
  return {.memory_op = static_cast<std::uint8_t>(number_),
          .type = type,
          .lanes = static_cast<std::uint8_t>(lanes),
          .marks = !key.marked,
          .unaliased = key.unaliased,
          .has_headroom = key.has_headroom,
          .travel = memory_op.agen ? lowering_.travel(*memory_op.agen) : 0};
}

Vec Accessor::start() const {
  // The iteration's number keeps two Starts from being merged when a pointer has moved between them.
  return lowering_.build.make(Op::Start, Range::of_bits(key.needs_64_bit_address ? 62 : 29), {},
                              lowering_.iterations(), target(memory_op.type));
}

Vec Accessor::field(std::size_t offset) const {
  return frame_number(lowering_.build,
                      offsetof(CallFrame, memory_ops) + number_ * sizeof(MemoryOpFields) + offset);
}

Vec Accessor::safe_range_first() const { return field(offsetof(MemoryOpFields, first)); }
Vec Accessor::safe_range_end() const { return field(offsetof(MemoryOpFields, end)); }

Vec Accessor::addresses(Vec offsets) const {
  const Vec straight = start() + offsets;
  if (!is_ring()) return straight;
  return (field(offsetof(MemoryOpFields, address)) & -ring_bytes()) | (straight & (ring_bytes() - 1));
}

Vec Accessor::in_slack(const Elements& elements) const {
  Vec inside = lowering_.build.constant(0);
  // An address in the slack lies below an odd number of the four bounds.
  for (std::size_t n = 0; key.has_slack && n < 4; ++n) {
    inside = inside ^ greater(field(offsetof(MemoryOpFields, slack) + 4 * n), addresses(elements.offsets));
  }
  return inside;
}

Vec Accessor::within_segment(int segment, Vec first) const {
  return ~(greater(segment_field(lowering_.build, segment, offsetof(Segment, first)), first) |
           greater(first + memory_op.element_size(),
                   segment_field(lowering_.build, segment, offsetof(Segment, end))));
}

Vec Accessor::host_offsets(const Elements& elements, bool absolute) const {
  if (!absolute) return elements.offsets;
  const Vec first = addresses(elements.offsets);
  if (!key.unconfined) return first;
  Vec moved = first - field(offsetof(MemoryOpFields, to_physical));
  for (int segment = 0; segment < max_segments; ++segment) {
    moved = moved + (within_segment(segment, first) &
                     segment_field(lowering_.build, segment, offsetof(Segment, to_physical)));
  }
  return moved;
}

void Accessor::check_safe_range(Vec first, int bytes, Vec enabled) const {
  lowering_.leave_if(enabled &
                     (greater(safe_range_first(), first) | greater(first + bytes, safe_range_end())));
}

void Accessor::check_ring_end(Vec first, int bytes, Vec enabled) const {
  if (is_ring()) lowering_.leave_if(enabled & greater(first & (ring_bytes() - 1), ring_bytes() - bytes));
}

void Accessor::check_width(Vec first, Vec bytes, Vec enabled) const {
  if (key.may_be_wide) {
    lowering_.leave_if(enabled & greater((first & (isa::bank_bytes - 1)) + bytes, isa::line_bytes));
  }
}

void Accessor::check_span_alignment() const {
  if (!key.may_misalign && !key.may_be_wide) return;
  const Range bytes = span();
  const Vec all = lowering_.build.constant(-1);
  if (key.may_misalign) check_ring_end(start(), static_cast<int>(bytes.hi + 1), all);
  check_width(start() + bytes.lo, all.like(bytes.hi - bytes.lo + 1), all);
}

void Accessor::check_span_bounds() const {
  const Range bytes = span();
  if (proves(bytes)) return;
  const Vec all = lowering_.build.constant(-1);
  check_safe_range(addresses(all.like(0)) + bytes.lo, static_cast<int>(bytes.hi - bytes.lo + 1), all);
}

Elements Accessor::elements(Vec offsets, Vec enabled) const {
  return {offsets, enabled, offsets.range() + Range{0, memory_op.element_size() - 1}};
}

void Accessor::check(const Elements& elements) const {
  check_ring_end(start() + elements.offsets, memory_op.element_size(), elements.enabled);
  if (proves(elements.reach)) return;
  const Vec first = addresses(elements.offsets);
  if (!key.unconfined) return check_safe_range(first, memory_op.element_size(), elements.enabled);
  Vec stray = elements.enabled;
  for (int segment = 0; segment < max_segments; ++segment) stray = stray & ~within_segment(segment, first);
  lowering_.leave_if(stray);
}

Elements Accessor::stream(Vec enabled) const {
  return elements(rank_in(enabled) << memory_op.element_size() / 2, enabled);
}

void Accessor::check_stream(const Elements& elements) const {
  check(elements);
  check_width(start(), elements.offsets + memory_op.element_size(), elements.enabled);
  tap(elements);
}

void Accessor::tap(const Elements& elements) const {
  if (!key.tapped) return;
  const auto earlier = std::span(lowering_.request.key.memory_ops).first(number_);
  lowering_.build.effect(Op::TapMask, {elements.enabled},
                         std::ranges::count(earlier, true, &MemoryOpKey::tapped));
  lowering_.note_stop();
  if (!key.tapped_lanes) return;
  lowering_.build.effect(Op::TapLanes, {addresses(elements.offsets)},
                         std::ranges::count(earlier, true, &MemoryOpKey::tapped_lanes));
}

Vec Accessor::gather(const Elements& elements, bool marks) const {
  Target from = target(base::ElementType::S32);
  from.absolute = needs_addresses(elements);
  from.marks = marks;
  const Vec offsets = host_offsets(elements, from.absolute);
  const Vec entry = from.absolute || marks ? Vec{} : elements.entry;
  return lowering_.build.make(Op::Gather, Range::of_bits(32), {offsets, unless_all(elements.enabled), entry},
                              0, from);
}

void Accessor::write(Op op, const Elements& elements, Vec values, int lanes) const {
  Target to = target(memory_op.type, lanes);
  to.absolute = needs_addresses(elements);
  const Vec offsets = host_offsets(elements, to.absolute);
  lowering_.build.effect(op, {offsets, values, unless_all(elements.enabled)}, 0, to);
}

}  // namespace vcop::emu::jit
