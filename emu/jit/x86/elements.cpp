// Accesses whose elements have offsets of their own. AVX2 can gather them, but not scatter them.

#include <bit>
#include <optional>

#include "emu/jit/x86/nodes.hpp"

namespace vcop::emu::jit::x86 {
namespace {

/// QEMU 7.2 takes a gather's index in this register for no index at all.
constexpr int misread_index_register = 4;

/// An input, lane by lane.
class ScalarLanes {
 public:
  /// Inputs 0 and 1 each have half of CallFrame::scratch.
  ScalarLanes(const Emission& e, int input)
      : e_(e),
        known_(e.graph.known_lanes(e.input(input))),
        copy_(frame_register + offsetof(CallFrame, scratch) + 32 * input) {
    if (!known_) e.as.vmovdqa(host::yword[copy_], e.reg(input));
  }

  /// The element at lane k's offset from `origin`. It may use rcx.
  RegExp as_offset(const Reg64& origin, int k) const {
    if (known_) return origin + static_cast<std::int32_t>((*known_)[k]);
    e_.as.movsxd(host::rcx, host::dword[copy_ + 4 * k]);
    return origin + host::rcx;
  }
  /// Calls `emit` with lane k, cut to an element: an immediate, or a part of rdx.
  void with_element(int k, auto emit) const {
    const int bits = 8 * e_.element_size();
    if (known_) return emit(static_cast<std::int32_t>(base::signed_bits((*known_)[k], bits)));
    e_.as.mov(host::edx, host::dword[copy_ + 4 * k]);
    emit(host::edx.changeBit(bits));
  }

 private:
  const Emission& e_;
  std::optional<isa::Lanes> known_;
  RegExp copy_;
};

void gather(const Emission& e) {
  Ymm offsets = e.reg(0);
  if (offsets.getIdx() == misread_index_register) offsets = e.registers.loaded(offsets);
  const Ymm mask = e.has_input(1) ? e.registers.loaded(e.operand(1)) : e.registers.temporary();
  if (!e.has_input(1)) e.as.vpcmpeqd(mask, mask, mask);
  const Ymm result = e.result();
  e.as.vpxor(result, result, result);
  const RegExp source = e.output.origin(e.node.target) + offsets;
  e.as.vpgatherdd(result, host::ptr[e.node.target.marks ? e.output.mark_of(source) : source], mask);
}

void scatter(const Emission& e) {
  const ScalarLanes offsets(e, 0);
  const ScalarLanes values(e, 1);
  if (e.has_input(2)) e.mask_bits(2, host::esi);
  const Reg64 origin = e.output.origin(e.node.target);
  for (int k = 0; k < e.node.target.lanes; ++k) {
    Label next;
    if (e.has_input(2)) {
      e.as.test(host::esi, 1 << k);
      e.as.jz(next, Assembler::T_SHORT);
    }
    const RegExp target = offsets.as_offset(origin, k);
    values.with_element(k, [&](const auto& value) { e.as.mov(sized(target, e.element_size()), value); });
    set_marks(e, target, e.element_size());
    if (e.has_input(2)) e.as.L(next);
  }
}

/// `bin(origin, k)` gives lane k's element.
template <class Bin>
void increment_each(const Emission& e, const Bin& bin) {
  const base::ElementType type = e.node.target.type;
  const auto full = static_cast<std::int32_t>(base::signed_bits(base::max_of(type), 8 * e.element_size()));
  const bool may_fill =
      !e.node.target.has_headroom || !Range::of(base::ElementType::U8).contains(e.input(1).range);
  const ScalarLanes weights(e, 1);
  const Reg64 origin = e.output.origin(e.node.target);
  for (int k = 0; k < e.node.target.lanes; ++k) {
    const RegExp target = bin(origin, k);
    const Address count = sized(target, e.element_size());
    weights.with_element(k, [&](const auto& weight) { e.as.add(count, weight); });
    if (may_fill) {
      SlowPath& saturate = e.output.slow_paths.emplace_back(SlowPath{count, full});
      base::is_signed(type) ? e.as.jo(saturate.from) : e.as.jc(saturate.from);
      e.as.L(saturate.back);
    }
    set_marks(e, target, e.element_size());
  }
}

void increment(const Emission& e) {
  increment_each(
      e, [offsets = ScalarLanes(e, 0)](const Reg64& origin, int k) { return offsets.as_offset(origin, k); });
}

void tally(const Emission& e) {
  const Node& load = e.input(0);
  RegExp indices = e.output.address(load.target) + load.number;
  if (!e.output.bases[load.target.memory_op]) {
    e.as.lea(host::rsi, host::ptr[indices]);
    indices = host::rsi;
  }
  increment_each(e, [&](const Reg64& origin, int k) {
    e.as.movzx(host::ecx, host::byte[indices + k]);
    e.as.shl(host::ecx, std::countr_zero(unsigned{isa::line_bytes}));
    return origin + host::rcx + k * e.element_size();
  });
}

}  // namespace

void emit_elements(const Emission& e) {
  if (e.node.op == Op::Gather) return gather(e);
  if (e.node.op == Op::Tally) return tally(e);
  return e.node.op == Op::Scatter ? scatter(e) : increment(e);
}

}  // namespace vcop::emu::jit::x86
