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

void plain(const Emission& e, asmjit::InstId narrow, asmjit::InstId wide) {
  e.for_each_part([&](Part part) {
    const Ymm a = e.reg(0, part);
    const Operand b = e.operand(1, part);
    e.as.emit(e.node.wide ? wide : narrow, e.result(part), a, b);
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
  asmjit::InstId by_immediate;
  asmjit::InstId by_lane;
};

void shift(const Emission& e, ShiftForms forms, Part part, const Ymm& result, const Ymm& value) {
  if (e.input(1).op == Op::Constant) {
    e.as.emit(forms.by_immediate, result, value, asmjit::Imm(e.input(1).number));
  } else {
    e.as.emit(forms.by_lane, result, value, e.operand(1, part));
  }
}

void shift_left(const Emission& e) {
  const ShiftForms forms = e.node.wide ? ShiftForms{inst::kIdVpsllq, inst::kIdVpsllvq}
                                       : ShiftForms{inst::kIdVpslld, inst::kIdVpsllvd};
  e.for_each_part([&](Part part) {
    const Ymm value = e.reg(0, part);
    shift(e, forms, part, e.result(part), value);
  });
}

void shift_right(const Emission& e) {
  const ShiftForms forms = e.node.wide ? ShiftForms{inst::kIdVpsrlq, inst::kIdVpsrlvq}
                                       : ShiftForms{inst::kIdVpsrad, inst::kIdVpsravd};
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
      const Mem high_halves = e.output.constant({0, spare, 0, spare, 0, spare, 0, spare});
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

void compare(const Emission& e, asmjit::InstId narrow, asmjit::InstId wide) {
  if (!e.node.wide) return plain(e, narrow, wide);
  const std::array halves{e.registers.temporary(), e.registers.temporary()};
  for (const Part part : {Part::Low, Part::High}) {
    const Ymm a = e.reg(0, part);
    e.as.emit(wide, halves[half_of(part)], a, e.operand(1, part));
  }
  e.as.vshufps(halves[0], halves[0], halves[1], 0b10'00'10'00);
  e.registers.define(e.id, Part::Narrow, halves[0]);
}

void choose(const Emission& e) {
  e.for_each_part([&](Part part) {
    const Ymm mask = e.reg(0, part);
    const Ymm elsewhere = e.reg(2, part);
    const Operand where_set = e.operand(1, part);
    e.as.emit(inst::kIdVblendvps, e.result(part), elsewhere, where_set, mask);
  });
}

void shuffle(const Emission& e) {
  Dwords sources{};
  int from_second = 0;
  for (int k = 0; k < isa::lane_count; ++k) {
    sources[k] = static_cast<std::int32_t>(e.node.number >> (4 * k) & 7);
    from_second |= static_cast<int>(e.node.number >> (4 * k + 3) & 1) << k;
  }
  const Ymm order = e.registers.loaded(e.output.constant(sources));
  const Operand first = e.operand(0);
  const Ymm result = e.result();
  e.as.emit(inst::kIdVpermd, result, order, first);
  if (from_second == 0) return;
  e.as.emit(inst::kIdVpermd, order, order, e.operand(1));
  e.as.vpblendd(result, result, order, from_second);
}

void broadcast(const Emission& e, const Gp& scalar) {
  e.for_each_part([&](Part part) {
    const Ymm result = e.result(part);
    if (e.node.wide) {
      e.as.vmovq(result.xmm(), scalar.r64());
      e.as.vpbroadcastq(result, result.xmm());
    } else {
      e.as.vmovd(result.xmm(), scalar.r32());
      e.as.vpbroadcastd(result, result.xmm());
    }
  });
}

void scalar(const Emission& e) {
  const int number = static_cast<int>(e.node.number);
  if (e.node.op == Op::Start) {
    e.output.load_start(e.node.target);
    broadcast(e, host::rax);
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

void load_table_row(const Emission& e, const LaneTable& table, const Gp& mask, const Ymm& target) {
  e.as.mov(host::rcx, reinterpret_cast<std::uintptr_t>(table.data()));
  e.as.vpmovzxbd(target, host::ptr(host::rcx, mask.r64(), 3));
}

void emit_arithmetic(const Emission& e) {
  switch (e.node.op) {
    case Op::Add: return plain(e, inst::kIdVpaddd, inst::kIdVpaddq);
    case Op::Sub: return plain(e, inst::kIdVpsubd, inst::kIdVpsubq);
    case Op::Mul: return plain(e, inst::kIdVpmulld, inst::kIdVpmuldq);
    case Op::MulHalves: return plain(e, inst::kIdVpmaddwd, inst::kIdNone);
    case Op::And: return plain(e, inst::kIdVpand, inst::kIdVpand);
    case Op::Or: return plain(e, inst::kIdVpor, inst::kIdVpor);
    case Op::Xor: return plain(e, inst::kIdVpxor, inst::kIdVpxor);
    case Op::ShiftLeft: return shift_left(e);
    case Op::Select: return choose(e);
    case Op::Permute: return shuffle(e);
    case Op::ShiftRight: return shift_right(e);
    case Op::SignExtend: return sign_extend(e);
    case Op::Min: return e.node.wide ? wide_extreme(e) : plain(e, inst::kIdVpminsd, inst::kIdNone);
    case Op::Max: return e.node.wide ? wide_extreme(e) : plain(e, inst::kIdVpmaxsd, inst::kIdNone);
    case Op::Abs: return absolute(e);
    case Op::Equal: return compare(e, inst::kIdVpcmpeqd, inst::kIdVpcmpeqq);
    case Op::Greater: return compare(e, inst::kIdVpcmpgtd, inst::kIdVpcmpgtq);
    case Op::Rank: e.mask_bits(0, host::eax); return load_table_row(e, rank_table, host::eax, e.result());
    default: return scalar(e);
  }
}

}  // namespace vcop::emu::jit::x86
