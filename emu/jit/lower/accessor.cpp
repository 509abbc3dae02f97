#include "emu/jit/lower/accessor.hpp"

#include <algorithm>

namespace vcop::emu::jit {
namespace {

/// An address, or the distance from one to its cell.
Vec frame_number(Builder& build, std::size_t offset) {
  return build.make(Op::Field, Range::of_bits(21), {}, static_cast<std::int64_t>(offset));
}

Vec space_field(Builder& build, int space, std::size_t offset) {
  return frame_number(build, offsetof(Frame, spaces) + space * sizeof(Space) + offset);
}

/// For an input that means "all lanes" when it is left out.
Vec unless_all(Vec mask) { return mask.is(-1) ? Vec{} : mask; }

}  // namespace

Accessor::Accessor(Pass& pass, int number)
    : site(pass.job.sites[number]), shape(pass.job.shape.sites[number]), pass_(pass), number_(number) {}

bool Accessor::admit_base() const {
  if (shape.circular_code <= isa::Base::max_circular_code) return true;
  pass_.leave();
  return false;
}

Range Accessor::span() const { return site.span(pass_.job.shape.words); }

bool Accessor::proves(Range reach) const {
  const bool proven = pass_.job.rooms[number_].contains(reach);
  Reach& reaches = pass_.premises.reaches[number_];
  std::optional<Range>& known = proven ? reaches.trusted : reaches.tested;
  known = hull(known.value_or(reach), reach);
  return proven;
}

Target Accessor::target(base::ElementType type, int lanes) const {
  return {.site = static_cast<std::uint8_t>(number_),
          .type = type,
          .lanes = static_cast<std::uint8_t>(lanes),
          .marks = !shape.marked,
          .apart = shape.apart,
          .travel = site.agen ? pass_.travel(*site.agen) : 0};
}

Vec Accessor::start() const {
  // The number keeps apart those of a pointer that has moved in between.
  return pass_.build.make(Op::Start, Range::of_bits(shape.far ? 62 : 29), {}, pass_.iterations(),
                          target(site.type));
}

Vec Accessor::field(std::size_t offset) const {
  return frame_number(pass_.build, offsetof(Frame, sites) + number_ * sizeof(SiteFrame) + offset);
}

Vec Accessor::window_first() const { return field(offsetof(SiteFrame, first)); }
Vec Accessor::window_end() const { return field(offsetof(SiteFrame, end)); }

Vec Accessor::addresses(Vec offsets) const {
  const Vec straight = start() + offsets;
  if (!is_ring()) return straight;
  return (field(offsetof(SiteFrame, address)) & -ring_bytes()) | (straight & (ring_bytes() - 1));
}

Vec Accessor::within_space(int space, Vec first) const {
  return ~(greater(space_field(pass_.build, space, offsetof(Space, first)), first) |
           greater(first + site.element_size(), space_field(pass_.build, space, offsetof(Space, end))));
}

Vec Accessor::host_offsets(const Elements& elements, bool absolute) const {
  if (!absolute) return elements.offsets;
  const Vec first = addresses(elements.offsets);
  if (!shape.roams) return first;
  Vec moved = first - field(offsetof(SiteFrame, to_cell));
  for (int space = 0; space < max_spaces; ++space) {
    moved = moved + (within_space(space, first) & space_field(pass_.build, space, offsetof(Space, to_cell)));
  }
  return moved;
}

void Accessor::check_window(Vec first, int bytes, Vec enabled) const {
  pass_.leave_if(enabled & (greater(window_first(), first) | greater(first + bytes, window_end())));
}

void Accessor::check_ring_end(Vec first, int bytes, Vec enabled) const {
  if (is_ring()) pass_.leave_if(enabled & greater(first & (ring_bytes() - 1), ring_bytes() - bytes));
}

void Accessor::check_width(Vec first, Vec bytes, Vec enabled) const {
  if (shape.may_be_wide) {
    pass_.leave_if(enabled & greater((first & (isa::bank_bytes - 1)) + bytes, isa::line_bytes));
  }
}

void Accessor::check_span_alignment() const {
  if (!shape.may_misalign && !shape.may_be_wide) return;
  const Range bytes = span();
  const Vec all = pass_.build.constant(-1);
  if (shape.may_misalign) check_ring_end(start(), static_cast<int>(bytes.hi + 1), all);
  check_width(start() + bytes.lo, all.like(bytes.hi - bytes.lo + 1), all);
}

void Accessor::check_span_bounds() const {
  const Range bytes = span();
  if (proves(bytes)) return;
  const Vec all = pass_.build.constant(-1);
  check_window(addresses(all.like(0)) + bytes.lo, static_cast<int>(bytes.hi - bytes.lo + 1), all);
}

Elements Accessor::elements(Vec offsets, Vec enabled) const {
  return {offsets, enabled, offsets.range() + Range{0, site.element_size() - 1}};
}

void Accessor::check(const Elements& elements) const {
  check_ring_end(start() + elements.offsets, site.element_size(), elements.enabled);
  if (proves(elements.reach)) return;
  const Vec first = addresses(elements.offsets);
  if (!shape.roams) return check_window(first, site.element_size(), elements.enabled);
  Vec stray = elements.enabled;
  for (int space = 0; space < max_spaces; ++space) stray = stray & ~within_space(space, first);
  pass_.leave_if(stray);
}

Elements Accessor::stream(Vec enabled) const {
  return elements(rank_in(enabled) << site.element_size() / 2, enabled);
}

void Accessor::check_stream(const Elements& elements) const {
  check(elements);
  check_width(start(), elements.offsets + site.element_size(), elements.enabled);
  tap(elements);
}

void Accessor::tap(const Elements& elements) const {
  if (!shape.tapped) return;
  const auto earlier = std::span(pass_.job.shape.sites).first(number_);
  pass_.build.effect(Op::TapMask, {elements.enabled}, std::ranges::count(earlier, true, &SiteShape::tapped));
  pass_.note_stop();
  if (!shape.tapped_lanes) return;
  pass_.build.effect(Op::TapLanes, {addresses(elements.offsets)},
                     std::ranges::count(earlier, true, &SiteShape::tapped_lanes));
}

Vec Accessor::gather(const Elements& elements, bool marks) const {
  Target from = target(base::ElementType::S32);
  from.absolute = needs_addresses(elements);
  from.marks = marks;
  const Vec offsets = host_offsets(elements, from.absolute);
  return pass_.build.make(Op::Gather, Range::of_bits(32), {offsets, unless_all(elements.enabled)}, 0, from);
}

void Accessor::write(Op op, const Elements& elements, Vec values, int lanes) const {
  Target to = target(site.type, lanes);
  to.absolute = needs_addresses(elements);
  const Vec offsets = host_offsets(elements, to.absolute);
  pass_.build.effect(op, {offsets, values, unless_all(elements.enabled)}, 0, to);
}

}  // namespace vcop::emu::jit
