#include "emu/jit/lower/lowering.hpp"

#include <cstddef>

namespace vcop::emu::jit {
namespace {

struct Limits {
  Vec lo;
  Vec lo_set;
  Vec hi;
  Vec hi_set;
};

Limits limits_of(Lowering& lowering, isa::RoundSat word, bool is_signed) {
  using enum isa::Saturation;
  const auto bound = [&](int n) {
    return lowering.parameter(isa::PReg(word.first_bound.number + n),
                              is_signed ? base::ElementType::S16 : base::ElementType::U16);
  };
  if (word.saturation == FourParameter) return {bound(2), bound(3), bound(0), bound(1)};
  const bool is_pair = word.saturation == Symmetric32 || word.saturation == Asymmetric32;
  const Vec hi = is_pair ? lowering.parameter(word.first_bound,
                                              is_signed ? base::ElementType::S32 : base::ElementType::U32)
                         : bound(0);
  const bool is_symmetric = word.saturation == Symmetric || word.saturation == Symmetric32;
  const Vec lo = !is_signed ? hi.like(0) : is_symmetric ? -hi : ~hi;
  return {lo, lo, hi, hi};
}

bool same(Vec a, Vec b) { return a.id == b.id || (a.range().is_constant() && a.range() == b.range()); }

Vec saturate(Vec value, const Limits& limits) {
  const auto [lo, lo_set, hi, hi_set] = limits;
  const Vec raised = same(lo, lo_set) ? max(value, lo) : select(greater(lo, value), lo_set, value);
  if (same(lo, lo_set) && same(hi, hi_set) && lo.range().hi <= hi.range().lo) return min(raised, hi);
  return select(greater(hi, value), raised, hi_set);
}

}  // namespace

Lowering::Lowering(const CompileRequest& to_compile, Premises& relied_on,
                   std::array<std::uint8_t, isa::loop_count> trips, bool exits_mid_row,
                   const VariableRanges& variables)
    : request(to_compile),
      premises(relied_on),
      can_exit_mid_row(exits_mid_row),
      trips_(trips),
      variable_ranges_(variables) {}

Vec Lowering::read(isa::VReg v) {
  Vec& value = registers_[v.number];
  if (!value) {
    value = variables_[v.number] = build.make(Op::Variable, variable_ranges_[v.number], {}, v.number);
  }
  return value;
}

void Lowering::write(isa::VReg v, Vec value) {
  registers_[v.number] = value;
  written_ |= isa::set_of(v);
}

void Lowering::save(isa::VReg v, Vec value) { build.make(Op::Save, value.range(), {value}, v.number); }

Range Lowering::assume(Fact fact) {
  premises.facts[fact.index] = request.facts[fact.index];
  return request.facts[fact.index];
}

Vec Lowering::parameter(isa::PReg p, base::ElementType type) {
  const Range low = assume(Fact::of(p));
  const Range unsigned_low =
      low.is_natural() || low.is_constant() ? low & Range::only(0xFFFF) : Range{0, 0xFFFF};
  const std::int64_t offset = offsetof(CallFrame, parameters) + 2 * p.number;
  if (base::size_of(type) == 4) {
    const Range pair = (assume(Fact::of(p.next())) << Range::only(16)) + unsigned_low;
    return as_type(build.make(Op::Field, pair, {}, offset), type);
  }
  const Vec half = as_type(build.make(Op::Field, Range::of_bits(32), {}, offset), type);
  return build.assume(half, base::is_signed(type) ? low : unsigned_low);
}

Vec Lowering::counter(int loop) {
  if (trips_[loop] != 0) return build.constant(counters_[loop]);
  return build.make(Op::Counter, assume(Fact::of_loop(loop)), {}, loop);
}

LoopSet Lowering::loops() const {
  LoopSet set = 0;
  for (int loop = 0; loop < isa::loop_count; ++loop) set |= (trips_[loop] == 0 ? 1 : 0) << loop;
  return set;
}

std::optional<LoopSet> Lowering::loops_deciding(isa::Condition when) const {
  const int first = isa::first_loop_tested(when);
  for (int loop = first; loop < isa::loop_count; ++loop) {
    if (trips_[loop] != 0 && counters_[loop] != (isa::suits_init(when) ? 0 : trips_[loop] - 1)) {
      return std::nullopt;
    }
  }
  return loops() >> first << first;
}

Vec Lowering::holds(isa::Condition when) {
  const std::optional<LoopSet> deciding = loops_deciding(when);
  Vec mask = build.constant(deciding ? -1 : 0);
  for (int loop = 0; deciding && loop < isa::loop_count; ++loop) {
    if ((*deciding >> loop & 1) == 0) continue;
    const Vec last =
        build.make(Op::Field, Range::of(base::ElementType::U16), {}, offsetof(CallFrame, last) + 4 * loop);
    mask = mask & equal(counter(loop), isa::suits_init(when) ? build.constant(0) : last);
  }
  return mask;
}

std::optional<int> Lowering::step() {
  int loop = isa::loop_count - 1;
  while (trips_[loop] != 0 && counters_[loop] == trips_[loop] - 1) --loop;
  if (trips_[loop] == 0) return std::nullopt;
  ++iterations_;
  ++counters_[loop];
  for (int inner = loop + 1; inner < isa::loop_count; ++inner) counters_[inner] = 0;
  for (int n = 0; n < isa::agen_count; ++n) travel_[n] += request.key.increments[n][loop];
  return loop;
}

void Lowering::leave_if(Vec mask) {
  if (mask.is(0)) return;
  build.effect(Op::Leave, {mask});
  note_stop();
}

Vec rounded(Vec value, Vec shift) { return (value + (value.like(1) << shift >> 1)) >> shift; }

Vec scaled(Vec value, isa::Scale scale) {
  switch (scale.mode) {
    case isa::Rounding::Round: return rounded(value, value.like(scale.shift));
    case isa::Rounding::Truncate: return value >> scale.shift;
    case isa::Rounding::ShiftLeft: return value << scale.shift;
    default: return value;
  }
}

bool is_sound(const Lowering& lowering, isa::PReg p) {
  return isa::RoundSat::decode(lowering.request.key.words[p]).problem().empty();
}

Vec conditioned(Lowering& lowering, Vec value, isa::PReg p, base::ElementType type) {
  const isa::RoundSat word = isa::RoundSat::decode(lowering.request.key.words[p]);
  value = scaled(value, word.scale);
  if (word.saturation == isa::Saturation::None) return value;
  return saturate(value, limits_of(lowering, word, base::is_signed(type)));
}

}  // namespace vcop::emu::jit
