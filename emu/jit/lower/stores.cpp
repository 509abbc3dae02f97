#include <algorithm>

#include "emu/jit/lower/accessor.hpp"
#include "emu/jit/lower/checks.hpp"
#include "emu/jit/lower/instructions.hpp"

namespace vcop::emu::jit {
namespace {

/// A value that Op::Store or Op::Append, which clamp to `type`, write as the low bits of the original.
struct Packable {
  Vec value;
  base::ElementType type;
};

/// Drops a minimum or a maximum with `limit`, if that leaves 32 bits.
Vec without(Vec value, Op op, std::int64_t limit) {
  const bool found = value.node().op == op && value.input(1).is(limit) && value.input(0).range().is_narrow();
  return found ? value.input(0) : value;
}

Packable packable(Vec value, int size) {
  if (size == 4) return {value, base::ElementType::S32};
  const base::ElementType as_natural = size == 1 ? base::ElementType::U8 : base::ElementType::U16;
  for (const base::ElementType type :
       {as_natural, size == 1 ? base::ElementType::S8 : base::ElementType::S16}) {
    if (!Range::of(type).contains(value.range())) continue;
    return {without(without(value, Op::Min, base::max_of(type)), Op::Max, base::min_of(type)), type};
  }
  return {as_type(value, as_natural), as_natural};
}

class Storer {
 public:
  Storer(Lowering& lowering, const isa::Store& store, int memory_op)
      : lowering_(lowering),
        store_(store),
        to_(lowering, memory_op),
        size_(base::size_of(store.type)),
        lanes_(lowering.request.command.stored_lanes()) {}

  bool can_only_fault() const {
    return to_.key.circular_code > isa::Base::max_circular_code || !is_sound(lowering_, store_.round_sat);
  }

  void check() const {
    if (can_only_fault()) return lowering_.leave();
    check_values();
    if (to_.memory_op.kind == MemoryOp::Kind::Stream) return to_.check_stream(to_.stream(predicate()));
    if (to_.memory_op.kind == MemoryOp::Kind::Scatter) {
      const Elements elements = lanes(0);
      to_.check(elements);
      check_banks(elements);
      return to_.tap(elements);
    }
    to_.check_span_alignment();
    if (is_whole()) return to_.check_span_bounds();
    for (int n = 0; n < source_count(); ++n) to_.check(lanes(n));
  }

  void make() const {
    if (can_only_fault()) return;
    if (to_.memory_op.kind == MemoryOp::Kind::Stream) return collate();
    if (to_.memory_op.kind == MemoryOp::Kind::Span && is_whole()) return write_span();
    for (int n = 0; n < source_count(); ++n) to_.write(Op::Scatter, lanes(n), source(n), lanes_);
  }

 private:
  using enum isa::StoreDistribution;

  int source_count() const { return info(store_.distribution).registers; }
  Vec source(int n) const {
    return conditioned(lowering_, lowering_.read(isa::VReg(store_.source.number + n)), store_.round_sat,
                       store_.type);
  }
  Vec predicate() const {
    return store_.predicate ? nonzero(lowering_.read(*store_.predicate)) : lowering_.build.constant(-1);
  }
  /// Whether a span is written in one piece. Lanes that are off may lie outside the safe range.
  bool is_whole() const { return to_.proves(to_.span()) || !store_.predicate; }

  /// The elements of the n-th source, one by one.
  Elements lanes(int n) const {
    const isa::StoreDistributionInfo& row = info(store_.distribution);
    if (row.layout == isa::Layout::Indexed)
      return to_.elements(lowering_.read(isa::scatter_register), predicate());
    const Vec present =
        lowering_.build.literal([&](int k) { return k < lanes_ && (row.lanes >> k & 1) != 0 ? -1 : 0; });
    const Vec offsets = lowering_.build.literal([&](int k) {
      if (row.layout == isa::Layout::Banked) return k * (isa::line_bytes + isa::bank_bytes);
      return size_ * (isa::element_of_lane(row.pattern, std::min(k, lanes_ - 1)) + n);
    });
    Elements elements = to_.elements(offsets, present & predicate());
    if (to_.memory_op.kind == MemoryOp::Kind::Span) elements.reach = to_.span();
    return elements;
  }

  void check_values() const {
    const bool is_stream = to_.memory_op.kind == MemoryOp::Kind::Stream;
    for (int n = 0; to_.key.may_misfit && n < source_count(); ++n) {
      check_stored_values(lowering_, to_, is_stream ? to_.stream(predicate()) : lanes(n), source(n));
    }
  }

  /// With a bit for each lane's bank, the sum and the union differ just when two lanes share one.
  void check_banks(const Elements& elements) const {
    if (!to_.key.may_conflict) return;
    const Vec bank = to_.addresses(elements.offsets) >> 2 & (isa::bank_count - 1);
    Vec sum = (bank.like(1) << bank) & elements.enabled;
    Vec all = sum;
    for (const std::uint32_t partners : {0x32107654, 0x54761032, 0x67452301}) {
      sum = sum + permute(sum, sum, partners);
      all = all | permute(all, all, partners);
    }
    lowering_.leave_if(greater(sum, all));
  }

  void collate() const {
    const Vec enabled = predicate();
    if (to_.key.staged) {
      const auto [value, type] = packable(source(0), size_);
      lowering_.build.effect(Op::Append, {value, enabled}, 0, to_.target(type));
    } else {
      to_.write(Op::Scatter, to_.stream(enabled), source(0));
    }
    lowering_.build.effect(Op::Advance, {enabled}, 0, to_.target(store_.type));
  }

  /// The first `count` lanes, as elements of `size` bytes, in the bytes that `mask` has set.
  void put(Vec value, Vec mask, int size, int count, int offset = 0) const {
    if (mask.is(0)) return;
    const auto [packed, type] = packable(value, size);
    lowering_.build.effect(Op::Store, {packed, mask.is(-1) ? Vec{} : mask}, offset, to_.target(type, count));
  }

  /// `even` and `odd` alternate in memory. Without `odd`, those elements are left alone.
  void put_pairs(Vec even, Vec odd, Vec mask) const {
    const int bits = 8 * size_;
    if (size_ < 4) {
      const Vec low = as_unsigned(even, bits);
      if (!odd) return put(low, as_unsigned(mask, bits), 2 * size_, lanes_);
      return put(low | (size_ == 1 ? as_unsigned(odd, bits) : odd) << bits, mask, 2 * size_, lanes_);
    }
    for (int half = 0; 4 * half < lanes_; ++half) {
      const std::uint32_t pattern = half == 0 ? 0xB3A29180 : 0xF7E6D5C4;
      const Vec value = permute(as_signed(even, 32), as_signed(odd ? odd : even, 32), pattern);
      const Vec present = lowering_.build.literal([&](int k) { return odd || k % 2 == 0 ? -1 : 0; });
      put(value, present & permute(mask, mask, pattern), 4, std::min(2 * lanes_, isa::lane_count), 32 * half);
    }
  }

  void write_span() const {
    const Vec value = source(0);
    const Vec mask = predicate();
    if (store_.distribution == Skip) return put_pairs(value, {}, mask);
    if (store_.distribution == Intrlv) return put_pairs(value, source(1), mask);
    if (store_.distribution != Ds2) return put(value, mask, size_, to_.memory_op.elements);
    const Vec narrow = as_signed(value, 32);
    put(permute(narrow, narrow, 0x64206420), permute(mask, mask, 0x64206420), size_, to_.memory_op.elements);
  }

  Lowering& lowering_;
  const isa::Store& store_;
  Accessor to_;
  int size_;
  int lanes_;
};

void when_it_holds(Lowering& lowering, const isa::Store& store, int memory_op,
                   void (Storer::*action)() const) {
  const std::optional<LoopSet> guard = lowering.loops_deciding(store.when);
  if (!guard) return;
  lowering.build.set_guard(*guard);
  (Storer(lowering, store, memory_op).*action)();
  lowering.build.set_guard(0);
}

}  // namespace

void check_store(Lowering& lowering, const isa::Store& store, int memory_op) {
  when_it_holds(lowering, store, memory_op, &Storer::check);
}
void make_store(Lowering& lowering, const isa::Store& store, int memory_op) {
  when_it_holds(lowering, store, memory_op, &Storer::make);
}

}  // namespace vcop::emu::jit
