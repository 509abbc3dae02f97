#include "emu/jit/lower/accessor.hpp"
#include "emu/jit/lower/instructions.hpp"

namespace vcop::emu::jit {
namespace {

class Loader {
 public:
  Loader(Pass& pass, const Accessor& from) : pass_(pass), from_(from), type_(from.site.type) {}

  /// Lane k gets the element that nibble k of `pattern` names. It reads nothing before the lowest of them,
  /// where there may be no memory.
  Vec pick(std::uint32_t pattern) const {
    const int size = base::size_of(type_);
    const int skipped = static_cast<int>(from_.span().lo);
    pattern -= 0x11111111U * (skipped / size);
    const Vec first = vector(type_, skipped);
    const Vec second = vector(type_, skipped + isa::lane_count * size);
    return extended(permute(first, second, pattern));
  }
  Vec consecutive() const { return extended(vector(type_, 0)); }

  /// m[2k] and m[2k + 1]. Two small elements come as one of twice the size, which spares the permutes.
  std::pair<Vec, Vec> alternate() const {
    const int bits = 8 * base::size_of(type_);
    if (bits == 32) return {pick(0xECA86420), pick(0xFDB97531)};
    const base::ElementType twice = bits == 16               ? base::ElementType::S32
                                    : base::is_signed(type_) ? base::ElementType::S16
                                                             : base::ElementType::U16;
    const Vec both = vector(twice, 0);
    return {as_type(both, type_), as_type(both >> bits, type_)};
  }

  Vec first() const {
    return extended(
        pass_.build.make(Op::Replicate, Range::of_bits(32), {}, 0, from_.target(base::ElementType::S32)));
  }

  Vec bits() const {
    const Vec set = nonzero(first() & pass_.build.literal([](int k) { return 1 << k; }));
    return base::is_signed(type_) ? set : set & 1;
  }

 private:
  /// Words are loaded as signed, and so fit narrow lanes while they move about.
  static base::ElementType held(base::ElementType type) {
    return type == base::ElementType::U32 ? base::ElementType::S32 : type;
  }
  Vec extended(Vec value) const { return as_type(value, type_); }
  Vec vector(base::ElementType type, int offset) const {
    return pass_.build.make(Op::Load, Range::of(held(type)), {}, offset, from_.target(held(type)));
  }

  Pass& pass_;
  const Accessor& from_;
  base::ElementType type_;
};

}  // namespace

void narrow_still_load(Pass& pass, const isa::Load& load, int site) {
  if (load.distribution == isa::LoadDistribution::Nbits || (pass.written() & isa::set_of(load.target)) == 0) {
    return;
  }
  const Range elements = pass.assume(Fact::of_load(site));
  for (int n = 0; n < (load.distribution == isa::LoadDistribution::Dintrlv ? 2 : 1); ++n) {
    const isa::VReg target(load.target.number + n);
    pass.write(target, pass.build.assume(pass.read(target), elements));
  }
}

void lower_load(Pass& pass, const isa::Load& load, int site) {
  const Accessor from(pass, site);
  if (!from.admit_base()) return;
  from.check_span_alignment();
  from.check_span_bounds();

  const Loader loader(pass, from);
  using enum isa::LoadDistribution;
  switch (load.distribution) {
    case Npt: return pass.write(load.target, loader.consecutive());
    case OnePt: return pass.write(load.target, loader.first());
    case Circ2: return pass.write(load.target, loader.pick(0x10101010));
    case Ds2: return pass.write(load.target, loader.alternate().first);
    case Us2: return pass.write(load.target, loader.pick(0x33221100));
    case Cust: return pass.write(load.target, loader.pick(pass.job.shape.words.pair(load.pattern)));
    case Nbits: return pass.write(load.target, loader.bits());
    case Dintrlv: {
      const auto [even, odd] = loader.alternate();
      pass.write(load.target, even);
      pass.write(load.target.next(), odd);
    }
  }
}

}  // namespace vcop::emu::jit
