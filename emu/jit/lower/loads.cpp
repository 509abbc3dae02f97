#include "emu/jit/lower/accessor.hpp"
#include "emu/jit/lower/checks.hpp"
#include "emu/jit/lower/instructions.hpp"

namespace vcop::emu::jit {
namespace {

class Loader {
 public:
  Loader(Lowering& lowering, const Accessor& from)
      : lowering_(lowering), from_(from), type_(from.memory_op.type) {}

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
        lowering_.build.make(Op::Replicate, Range::of_bits(32), {}, 0, from_.target(base::ElementType::S32)));
  }

  Vec bits() const {
    const Vec set = nonzero(first() & lowering_.build.literal([](int k) { return 1 << k; }));
    return base::is_signed(type_) ? set : set & 1;
  }

 private:
  /// Words are loaded as signed, and so fit narrow lanes while they move about.
  static base::ElementType held(base::ElementType type) {
    return type == base::ElementType::U32 ? base::ElementType::S32 : type;
  }
  Vec extended(Vec value) const { return as_type(value, type_); }
  Vec vector(base::ElementType type, int offset) const {
    return lowering_.build.make(Op::Load, Range::of(held(type)), {}, offset, from_.target(held(type)));
  }

  Lowering& lowering_;
  const Accessor& from_;
  base::ElementType type_;
};

void distribute(Lowering& lowering, const isa::Load& load, const Loader& loader) {
  using enum isa::LoadDistribution;
  switch (load.distribution) {
    case Npt: return lowering.write(load.target, loader.consecutive());
    case OnePt: return lowering.write(load.target, loader.first());
    case Ds2: return lowering.write(load.target, loader.alternate().first);
    case Circ2:
    case Us2:
    case Cust: return lowering.write(load.target, loader.pick(load.lane_pattern(lowering.request.key.words)));
    case Nbits: return lowering.write(load.target, loader.bits());
    case Dintrlv: {
      const auto [even, odd] = loader.alternate();
      lowering.write(load.target, even);
      lowering.write(load.target.next(), odd);
    }
  }
}

/// Gives the registers the range of the elements, if the run knows more of that than their type tells.
void narrow_to_elements(Lowering& lowering, const isa::Load& load, Fact elements) {
  if (load.distribution == isa::LoadDistribution::Nbits ||
      lowering.request.facts[elements.index].contains(Range::of(load.type))) {
    return;
  }
  const Range range = lowering.assume(elements);
  for (int n = 0; n < info(load.distribution).registers; ++n) {
    const isa::VReg target(load.target.number + n);
    lowering.write(target, lowering.build.assume(lowering.read(target), range));
  }
}

}  // namespace

void lower_load(Lowering& lowering, const isa::Load& load, int memory_op) {
  const Accessor from(lowering, memory_op);
  if (!from.admit_base()) return;
  from.check_span_alignment();
  from.check_span_bounds();
  check_marks(lowering, from, load);

  distribute(lowering, load, Loader(lowering, from));
  narrow_to_elements(lowering, load, Fact::of_load(memory_op));
}

}  // namespace vcop::emu::jit
