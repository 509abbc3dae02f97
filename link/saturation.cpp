#include "link/saturation.hpp"

#include <algorithm>

namespace vcop::link {

SaturationPlan plan_saturation(const Clamp& clamp, const FormulaTable& table) {
  using enum isa::Saturation;
  const bool is_signed = base::is_signed(clamp.type);
  const isa::Range half = isa::range_of(is_signed ? base::ElementType::S16 : base::ElementType::U16);
  const isa::Range whole = isa::range_of(is_signed ? base::ElementType::S32 : base::ElementType::U32);
  const auto fits = [&](const isa::Formula& bound, isa::Range range) {
    return !table.any(outside(bound, range));
  };
  const auto same = [&](const isa::Formula& a, const isa::Formula& b) {
    return !table.may_hold(unequal(a, b));
  };

  if (same(clamp.lo, clamp.lo_set) && same(clamp.hi, clamp.hi_set)) {
    if (table.any(greater(clamp.lo, clamp.hi))) {
      base::fail("saturation", clamp.span, "the lower bound is above the upper one");
    }
    const bool symmetric = same(clamp.lo, is_signed ? 0 - clamp.hi : 0);
    if (symmetric || (is_signed && same(clamp.lo, -1 - clamp.hi))) {
      if (fits(clamp.hi, half)) return {symmetric ? Symmetric : Asymmetric, 1, {clamp.hi}};
      if (fits(clamp.hi, whole)) return {symmetric ? Symmetric32 : Asymmetric32, 2, {clamp.hi}};
    }
  }
  std::vector<isa::Formula> four{clamp.hi, clamp.hi_set, clamp.lo, clamp.lo_set};
  if (std::ranges::all_of(four, [&](const isa::Formula& bound) { return fits(bound, half); })) {
    for (isa::Formula& bound : four) {
      if (table.is_late(bound)) bound = bound.within(half, "a bound that comes from data", clamp.span);
    }
    return {FourParameter, 1, std::move(four)};
  }
  throw base::Error{
      "saturation",
      clamp.span,
      fmt::format("no saturation mode holds these bounds for {} type",
                  is_signed ? "a signed" : "an unsigned"),
      {{fmt::format("any bounds from {} to {} will do; beyond that, only {}, with hi up to {}", half.lo,
                    half.hi, is_signed ? "sat(-hi, hi) or sat(-hi - 1, hi)" : "sat(0, hi)", whole.hi)}}};
}

}  // namespace vcop::link
