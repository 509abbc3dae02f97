// Nodes in 16-bit and in 8-bit lanes. Each pass has a half or a quarter of the register, the first pass
// lowest.

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "emu/jit/x86/code.hpp"
#include "emu/jit/x86/nodes.hpp"

namespace vcop::emu::jit::x86 {
namespace {

using Bytes = std::array<std::uint8_t, 32>;

/// An operation that is one instruction. `bytes` is null if AVX2 has none.
struct PackedForms {
  Op op;
  BinaryInstruction bytes;
  BinaryInstruction halfwords;
};

const PackedForms* forms_of(Op op) {
  static constexpr auto rows = std::to_array<PackedForms>({
      {Op::Add, &Assembler::vpaddb, &Assembler::vpaddw},
      {Op::Sub, &Assembler::vpsubb, &Assembler::vpsubw},
      {Op::Mul, nullptr, &Assembler::vpmullw},
      {Op::And, &Assembler::vpand, &Assembler::vpand},
      {Op::Or, &Assembler::vpor, &Assembler::vpor},
      {Op::Xor, &Assembler::vpxor, &Assembler::vpxor},
      {Op::Min, &Assembler::vpminsb, &Assembler::vpminsw},
      {Op::Max, &Assembler::vpmaxsb, &Assembler::vpmaxsw},
      {Op::Equal, &Assembler::vpcmpeqb, &Assembler::vpcmpeqw},
      {Op::Greater, &Assembler::vpcmpgtb, &Assembler::vpcmpgtw},
      {Op::MinUnsigned, &Assembler::vpminub, &Assembler::vpminuw},
      {Op::MaxUnsigned, &Assembler::vpmaxub, &Assembler::vpmaxuw},
      {Op::AddSaturated, &Assembler::vpaddsb, &Assembler::vpaddsw},
      {Op::AddSaturatedUnsigned, &Assembler::vpaddusb, &Assembler::vpaddusw},
      {Op::SubSaturated, &Assembler::vpsubsb, &Assembler::vpsubsw},
      {Op::SubSaturatedUnsigned, &Assembler::vpsubusb, &Assembler::vpsubusw},
  });
  const auto* found = std::ranges::find(rows, op, &PackedForms::op);
  return found == rows.end() ? nullptr : found;
}

bool in_bytes(const Emission& e) { return e.node.lane_bits() == 8; }

Address byte_constant(const Emission& e, const Bytes& bytes) {
  return e.output.constant(std::bit_cast<Dwords>(bytes));
}

/// Bytes are shifted in pairs, and lose the bits that came from their neighbours.
void shift_packed(const Emission& e) {
  const auto count = static_cast<std::uint8_t>(e.input(1).number);
  const Ymm value = e.reg(0);
  const Ymm result = e.result_in_place();
  if (e.node.op == Op::ShiftRight) return e.as.vpsraw(result, value, count);
  const bool left = e.node.op == Op::ShiftLeft;
  left ? e.as.vpsllw(result, value, count) : e.as.vpsrlw(result, value, count);
  if (!in_bytes(e)) return;
  Bytes kept{};
  kept.fill(static_cast<std::uint8_t>(left ? std::uint64_t{0xFF} << count : std::uint64_t{0xFF} >> count));
  e.as.vpand(result, result, byte_constant(e, kept));
}

void extend_packed(const Emission& e) {
  const auto spare = static_cast<std::uint8_t>(16 - e.node.number);
  const Ymm value = e.reg(0);
  const Ymm result = e.result();
  e.as.vpsllw(result, value, spare);
  e.as.vpsraw(result, result, spare);
}

void abs_packed(const Emission& e) {
  const VectorOperand value = e.operand(0);
  const Ymm result = e.result_in_place();
  in_bytes(e) ? e.as.vpabsb(result, value) : e.as.vpabsw(result, value);
}

void select_packed(const Emission& e) {
  const Ymm mask = e.reg(0);
  const Ymm elsewhere = e.reg(2);
  const VectorOperand where_set = e.operand(1);
  e.as.vpblendvb(e.result(), elsewhere, where_set, mask);
}

void permute_packed(const Emission& e) {
  constexpr std::uint8_t zero = 0x80;
  const int size = e.node.lane_bits() / 8;
  std::array<Bytes, 2> orders{};
  bool uses_second = false;
  for (int byte = 0; byte < 32; ++byte) {
    const int lane = byte / size % isa::lane_count;
    const int source = isa::element_of_lane(e.node.pattern(), lane);
    const int input = source / isa::lane_count;
    orders[input][byte] = static_cast<std::uint8_t>(byte % 16 + (source % isa::lane_count - lane) * size);
    orders[1 - input][byte] = zero;
    uses_second = uses_second || input == 1;
  }
  const Ymm first = e.reg(0);
  const Ymm result = e.result();
  e.as.vpshufb(result, first, byte_constant(e, orders[0]));
  if (!uses_second) return;
  const Ymm second = e.reg(1);
  const Ymm rest = e.registers.temporary();
  e.as.vpshufb(rest, second, byte_constant(e, orders[1]));
  e.as.vpor(result, result, rest);
}

/// See ShuffleTable. The index steps down with saturation, so that once it is negative it stays so.
void look_up(const Emission& e) {
  const Ymm entry = e.reg(0);
  const Ymm result = e.result();
  const Ymm index = e.registers.temporary();
  const Ymm row = e.registers.temporary();
  const Ymm step = e.registers.loaded(e.output.constant(0x01010101 * ShuffleTable::row_bytes));
  for (int first = 0; first < e.node.number; first += ShuffleTable::row_bytes) {
    if (first == ShuffleTable::half_bytes) {
      e.as.vpxor(index, entry, e.output.constant(std::bit_cast<std::int32_t>(0x80808080U)));
    } else if (first != 0) {
      e.as.vpsubsb(index, first == ShuffleTable::row_bytes ? entry : index, step);
    }
    e.as.vbroadcasti128(row, field(offsetof(CallFrame, table) + first, ShuffleTable::row_bytes));
    if (first == 0) {
      e.as.vpshufb(result, row, entry);
    } else {
      e.as.vpshufb(row, row, index);
      e.as.vpxor(result, result, row);
    }
  }
}

void spread_to_passes(const Emission& e) {
  const int size = e.node.lane_bits() / 8;
  Bytes low_bits{};
  for (int byte = 0; byte < 32; ++byte)
    low_bits[byte] = static_cast<std::uint8_t>(byte / size % 4 * 4 + byte % size);
  const Ymm value = e.reg(0);
  const Ymm order = e.registers.loaded(
      e.output.constant(in_bytes(e) ? Dwords{0, 4, 0, 4, 0, 4, 0, 4} : Dwords{0, 1, 4, 5, 0, 1, 4, 5}));
  const Ymm result = e.result();
  e.as.vpshufb(result, value, byte_constant(e, low_bits));
  e.as.vpermd(result, order, result);
}

void splice_passes(const Emission& e) {
  const Ymm before = e.reg(0);
  const Ymm now = e.reg(1);
  const Ymm result = e.result();
  e.as.vperm2i128(result, before, now, 0x21);
  if (in_bytes(e)) e.as.vpalignr(result, now, result, 8);
}

void extract_pass(const Emission& e) {
  const bool bytes = e.input(0).lane_bits() == 8;
  Ymm source = e.reg(0);
  const Ymm result = e.result();
  if (e.node.number != 0) {
    e.as.vpermq(result, source, static_cast<std::uint8_t>(bytes ? e.node.number : 0b11'10));
    source = result;
  }
  if (e.node.range.is_natural()) {
    bytes ? e.as.vpmovzxbd(result, low_half(source)) : e.as.vpmovzxwd(result, low_half(source));
  } else {
    bytes ? e.as.vpmovsxbd(result, low_half(source)) : e.as.vpmovsxwd(result, low_half(source));
  }
}

/// Fills each pass's part of `result` from a register that `broadcast(register, address)` has filled whole.
template <class Broadcast>
void blend_passes(const Emission& e, const Ymm& result, const RegExp& first, Broadcast broadcast) {
  broadcast(result, first);
  if (e.node.stride == 0) return;
  const Ymm next = e.registers.temporary();
  const int dwords = 8 / e.node.passes;
  for (int pass = 1; pass < e.node.passes; ++pass) {
    broadcast(next, first + pass * e.node.stride);
    e.as.vpblendd(result, result, next, static_cast<std::uint8_t>(((1 << dwords) - 1) << (pass * dwords)));
  }
}

void replicate_packed(const Emission& e) {
  const Ymm result = e.result();
  blend_passes(e, result, e.output.address(e.node.target), [&](const Ymm& to, const RegExp& from) {
    in_bytes(e) ? e.as.vpbroadcastb(to, host::byte[from]) : e.as.vpbroadcastw(to, host::word[from]);
  });
}

void load_packed(const Emission& e) {
  const Ymm result = e.result();
  const RegExp first = e.output.address(e.node.target) + e.node.number;
  const bool is_contiguous = e.node.stride == isa::lane_count * e.element_size();
  if (8 * e.element_size() == e.node.lane_bits()) {
    if (is_contiguous) return e.as.vmovdqu(result, host::yword[first]);
    return blend_passes(e, result, first, [&](const Ymm& to, const RegExp& from) {
      in_bytes(e) ? e.as.vpbroadcastq(to, host::qword[from]) : e.as.vbroadcasti128(to, host::xword[from]);
    });
  }
  const auto widen = [&](const Xbyak::Operand& bytes) {
    base::is_signed(e.node.target.type) ? e.as.vpmovsxbw(result, bytes) : e.as.vpmovzxbw(result, bytes);
  };
  if (is_contiguous) return widen(host::xword[first]);
  e.as.vmovq(low_half(result), host::qword[first]);
  e.as.vmovhps(low_half(result), low_half(result), host::qword[first + e.node.stride]);
  widen(low_half(result));
}

/// Clamps an input's lanes to the elements, if those are smaller.
Ymm as_elements(const Emission& e, int input, bool is_signed) {
  const Ymm lanes = e.reg(input);
  if (8 * e.element_size() == e.node.lane_bits()) return lanes;
  const Ymm bytes = e.registers.temporary();
  const Xmm low = low_half(bytes);
  e.as.vextracti128(low, lanes, 1);
  is_signed ? e.as.vpacksswb(low, low_half(lanes), low) : e.as.vpackuswb(low, low_half(lanes), low);
  return bytes;
}

void store_packed(const Emission& e) {
  const int pass_bytes = isa::lane_count * e.element_size();
  const Ymm elements = as_elements(e, 0, base::is_signed(e.node.target.type));
  if (e.node.stride == pass_bytes) {
    const std::optional<Ymm> mask = e.has_input(1) ? std::optional(as_elements(e, 1, true)) : std::nullopt;
    return write_elements(e, elements, mask, pass_bytes * e.node.passes);
  }
  const RegExp first = e.output.address(e.node.target) + e.node.number;
  Ymm half = elements;
  for (int pass = 0; pass < e.node.passes; ++pass) {
    const int offset = pass * pass_bytes;
    if (offset == 16) {
      half = e.registers.temporary();
      e.as.vextracti128(low_half(half), elements, 1);
    }
    const RegExp target = first + pass * e.node.stride;
    offset % 16 == 0 ? write_bytes(e, target, half, pass_bytes)
                     : e.as.vmovhps(host::qword[target], low_half(half));
  }
  if (!e.node.target.marks) return;
  const Ymm marks = e.registers.loaded(e.output.constant(four_marks));
  for (int pass = 0; pass < e.node.passes; ++pass) {
    write_bytes(e, e.output.mark_of(first + pass * e.node.stride), marks, pass_bytes);
  }
}

void apply_packed(const Emission& e) {
  const PackedForms* forms = forms_of(e.node.op);
  if (forms == nullptr) throw std::runtime_error("has no narrow form of an operation");
  const Ymm a = e.reg(0);
  const VectorOperand b = e.operand(1);
  (e.as.*(in_bytes(e) ? forms->bytes : forms->halfwords))(e.result_in_place(), a, b);
}

}  // namespace

void emit_packed(const Emission& e) {
  switch (e.node.op) {
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightUnsigned: return shift_packed(e);
    case Op::SignExtend: return extend_packed(e);
    case Op::Abs: return abs_packed(e);
    case Op::Select: return select_packed(e);
    case Op::Permute: return permute_packed(e);
    case Op::Lookup: return look_up(e);
    case Op::Spread: return spread_to_passes(e);
    case Op::Splice: return splice_passes(e);
    case Op::Extract: return extract_pass(e);
    case Op::Replicate: return replicate_packed(e);
    case Op::Load: return load_packed(e);
    case Op::Store: return store_packed(e);
    default: return apply_packed(e);
  }
}

}  // namespace vcop::emu::jit::x86

namespace vcop::emu::jit {

bool Code::supports(Op op, int lane_bits) {
  return lane_bits > 8 || (op != Op::Mul && op != Op::ShiftRight && op != Op::SignExtend);
}

}  // namespace vcop::emu::jit
