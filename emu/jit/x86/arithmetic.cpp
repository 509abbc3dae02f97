// Arithmetic in 32-bit and in 64-bit lanes. AVX2 lacks several of the wide forms, which are built here.

#include <algorithm>
#include <bit>

#include "emu/jit/x86/nodes.hpp"

namespace vcop::emu::jit::x86 {
namespace {

constexpr LaneTable rank_table = [] {
  LaneTable table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    for (int k = 0; k < isa::lane_count; ++k) table[mask][k] = std::popcount(mask & ((1U << k) - 1));
  }
  return table;
}();

/// `wide` is null for an operation that is never wide here.
void plain(const Emission& e, BinaryInstruction narrow, BinaryInstruction wide = nullptr) {
  e.for_each_part([&](Part part) {
    const Ymm a = e.reg(0, part);
    const VectorOperand b = e.operand(1, part);
    (e.as.*(e.node.wide ? wide : narrow))(e.result_in_place(part), a, b);
  });
}

/// The sign of each wide lane, in all its bits.
Ymm wide_sign(const Emission& e, const Ymm& value) {
  const Ymm sign = e.registers.temporary();
  e.as.vpxor(sign, sign, sign);
  e.as.vpcmpgtq(sign, sign, value);
  return sign;
}

struct ShiftForms {
  void (Assembler::*by_immediate)(const Xmm&, const Xbyak::Operand&, std::uint8_t);
  BinaryInstruction by_lane;
};

void shift(const Emission& e, ShiftForms forms, Part part, const Ymm& result, const Ymm& value) {
  if (e.input(1).op == Op::Constant) {
    (e.as.*forms.by_immediate)(result, value, static_cast<std::uint8_t>(e.input(1).number));
  } else {
    (e.as.*forms.by_lane)(result, value, e.operand(1, part));
  }
}

void shift_left(const Emission& e) {
  const ShiftForms forms = e.node.wide ? ShiftForms{&Assembler::vpsllq, &Assembler::vpsllvq}
                                       : ShiftForms{&Assembler::vpslld, &Assembler::vpsllvd};
  e.for_each_part([&](Part part) {
    const Ymm value = e.reg(0, part);
    shift(e, forms, part, e.result(part), value);
  });
}

void shift_right(const Emission& e) {
  const ShiftForms forms = e.node.wide ? ShiftForms{&Assembler::vpsrlq, &Assembler::vpsrlvq}
                                       : ShiftForms{&Assembler::vpsrad, &Assembler::vpsravd};
  e.for_each_part([&](Part part) {
    const Ymm value = e.reg(0, part);
    const Ymm result = e.result(part);
    if (!e.node.wide || e.input(0).range.is_natural()) return shift(e, forms, part, result, value);
    const Ymm sign = wide_sign(e, value);
    e.as.vpxor(result, value, sign);
    shift(e, forms, part, result, result);
    e.as.vpxor(result, result, sign);
  });
}

void sign_extend(const Emission& e) {
  e.for_each_part([&](Part part) {
    const Ymm value = e.reg(0, part);
    const Ymm result = e.result(part);
    const int spare = (e.node.wide ? 64 : 32) - static_cast<int>(e.node.number);
    if (e.node.wide) {
      const Address high_halves = e.output.constant({0, spare, 0, spare, 0, spare, 0, spare});
      e.as.vpsllvd(result, value, high_halves);
      e.as.vpsravd(result, result, high_halves);
    } else if (spare == 0) {
      e.as.vmovdqa(result, value);
    } else {
      e.as.vpslld(result, value, spare);
      e.as.vpsrad(result, result, spare);
    }
  });
}

void wide_extreme(const Emission& e) {
  e.for_each_part([&](Part part) {
    const Ymm a = e.reg(0, part);
    const Ymm b = e.reg(1, part);
    const Ymm result = e.result(part);
    e.as.vpcmpgtq(result, a, b);
    const bool is_max = e.node.op == Op::Max;
    e.as.vblendvpd(result, is_max ? b : a, is_max ? a : b, result);
  });
}

void absolute(const Emission& e) {
  e.for_each_part([&](Part part) {
    const Ymm value = e.reg(0, part);
    const Ymm result = e.result(part);
    if (!e.node.wide) {
      e.as.vpabsd(result, value);
      return;
    }
    const Ymm sign = wide_sign(e, value);
    e.as.vpxor(result, value, sign);
    e.as.vpsubq(result, result, sign);
  });
}

void compare(const Emission& e, BinaryInstruction narrow, BinaryInstruction wide) {
  if (!e.node.wide) return plain(e, narrow, wide);
  const std::array halves{e.registers.temporary(), e.registers.temporary()};
  for (const Part part : {Part::Low, Part::High}) {
    const Ymm a = e.reg(0, part);
    (e.as.*wide)(halves[half_of(part)], a, e.operand(1, part));
  }
  e.as.vshufps(halves[0], halves[0], halves[1], 0b10'00'10'00);
  e.registers.define(e.id, Part::Narrow, halves[0]);
}

void choose(const Emission& e) {
  e.for_each_part([&](Part part) {
    const Ymm mask = e.reg(0, part);
    const Ymm elsewhere = e.reg(2, part);
    const VectorOperand where_set = e.operand(1, part);
    e.as.vblendvps(e.result(part), elsewhere, where_set, mask);
  });
}

void shuffle(const Emission& e) {
  Dwords sources{};
  int from_second = 0;
  for (int k = 0; k < isa::lane_count; ++k) {
    const int source = isa::element_of_lane(e.node.pattern(), k);
    sources[k] = source % isa::lane_count;
    from_second |= (source / isa::lane_count) << k;
  }
  const Ymm order = e.registers.loaded(e.output.constant(sources));
  const VectorOperand first = e.operand(0);
  const Ymm result = e.result();
  e.as.vpermd(result, order, first);
  if (from_second == 0) return;
  e.as.vpermd(order, order, e.operand(1));
  e.as.vpblendd(result, result, order, from_second);
}

/// A wide node takes the whole of the 64-bit register that `scalar` is a part of.
void broadcast(const Emission& e, const Reg32& scalar) {
  e.for_each_part([&](Part part) {
    const Ymm result = e.result(part);
    if (e.node.wide) {
      e.as.vmovq(low_half(result), scalar.cvt64());
      e.as.vpbroadcastq(result, low_half(result));
    } else {
      e.as.vmovd(low_half(result), scalar);
      e.as.vpbroadcastd(result, low_half(result));
    }
  });
}

void scalar(const Emission& e) {
  const int number = static_cast<int>(e.node.number);
  if (e.node.op == Op::Start) {
    e.output.load_start(e.node.target);
    broadcast(e, host::eax);
  } else if (e.node.op == Op::Bits) {
    e.mask_bits(0, host::eax);
    broadcast(e, host::eax);
  } else if (e.node.op == Op::Counter && number == e.output.routine.row()) {
    broadcast(e, row_counter);
  } else {
    e.as.vpbroadcastd(e.result(), e.node.op == Op::Counter ? counter_field(number) : field(number, 4));
  }
}

}  // namespace

void load_table_row(const Emission& e, const LaneTable& table, const Reg32& mask, const Ymm& target) {
  e.as.mov(host::rcx, reinterpret_cast<std::uintptr_t>(table.data()));
  e.as.vpmovzxbd(target, host::qword[host::rcx + mask.cvt64() * 8]);
}

void emit_arithmetic(const Emission& e) {
  switch (e.node.op) {
    case Op::Add: return plain(e, &Assembler::vpaddd, &Assembler::vpaddq);
    case Op::Sub: return plain(e, &Assembler::vpsubd, &Assembler::vpsubq);
    case Op::Mul: return plain(e, &Assembler::vpmulld, &Assembler::vpmuldq);
    case Op::MulHalves:
    case Op::MulPairs: return plain(e, &Assembler::vpmaddwd);
    case Op::And: return plain(e, &Assembler::vpand, &Assembler::vpand);
    case Op::Or: return plain(e, &Assembler::vpor, &Assembler::vpor);
    case Op::Xor: return plain(e, &Assembler::vpxor, &Assembler::vpxor);
    case Op::ShiftLeft: return shift_left(e);
    case Op::Select: return choose(e);
    case Op::Permute: return shuffle(e);
    case Op::ShiftRight: return shift_right(e);
    case Op::SignExtend: return sign_extend(e);
    case Op::Min: return e.node.wide ? wide_extreme(e) : plain(e, &Assembler::vpminsd);
    case Op::Max: return e.node.wide ? wide_extreme(e) : plain(e, &Assembler::vpmaxsd);
    case Op::Abs: return absolute(e);
    case Op::Equal: return compare(e, &Assembler::vpcmpeqd, &Assembler::vpcmpeqq);
    case Op::Greater: return compare(e, &Assembler::vpcmpgtd, &Assembler::vpcmpgtq);
    case Op::Rank: e.mask_bits(0, host::eax); return load_table_row(e, rank_table, host::eax, e.result());
    default: return scalar(e);
  }
}

}  // namespace vcop::emu::jit::x86
