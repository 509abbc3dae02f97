#include "emu/jit/lower/checks.hpp"

#include <algorithm>

#include "emu/jit/lower/instructions.hpp"
#include "emu/used_lanes.hpp"
#include "isa/table.hpp"

namespace vcop::emu::jit {
namespace {

constexpr int multiplier_input_bits = 17;
constexpr int comparator_result_bits = 33;

/// An operation's registers, in the order of isa::Operation::operands.
using Registers = std::array<Vec, 3>;

Vec outside(Vec value, Range range) {
  return greater(value, range.hi) | greater(value.like(range.lo), value);
}

Vec wraps(Vec exact) { return outside(exact, Range::of_bits(isa::lane_bits)); }

/// The shifted value may not fit 64 bits, so this shifts the limits instead.
Vec shift_wraps(Vec a, Vec b) {
  const Vec count = max(as_signed(b, 6), a.like(0));
  const Vec most = a.like(Range::of_bits(isa::lane_bits).hi) >> count;
  return greater(a, most) | greater(~most, a);
}

/// Where a step of the operation leaves 40 bits; an empty handle if none can.
Vec wrapped_lanes(isa::Opcode opcode, const Registers& in, isa::Scale scale) {
  const auto& [a, b, d] = in;
  const auto product = [&] {
    return scaled(as_signed(in[0], multiplier_input_bits) * as_signed(in[1], multiplier_input_bits), scale);
  };
  using enum isa::Opcode;
  // clang-format off
  switch (opcode) {
    case Add: return wraps(a + b);
    case Sub:
    case CmpGe: return wraps(a - b);
    case Abs: return wraps(abs(a));
    case AbsDif: return wraps(abs(a - b));
    case AddH: return wraps(a + (b >> 32));
    case AddSub: return wraps(a + b) | wraps(a - b);
    case Sign: return negative(a) & wraps(-b);
    case Add3: return wraps(d + (a + b));
    case Adif3: return wraps(d + (a - b));
    case Sad: return wraps(abs(a - b)) | wraps(d + abs(a - b));
    case Shf:
    case ShfOr: return shift_wraps(a, b);
    case Madd: return wraps(d + product());
    case Msub: return wraps(d - product());
    case Nop: case Mpy: case And: case Or: case Xor: case AndN: case Not: case And3: case Or3: case Xor3: case Rnd:
    case Shf16: case CmpEq: case CmpGt: case Min: case Max: case MinSetF: case MaxSetF: case Sort2: case Sel:
    case Swap: case BitC: case BitR: case Lmbd: case BinLog: case BitI: case BitDi: case BitPk: case BitUnpk:
    case BitTr: case Intrlv: case Dintrlv: case Intrlv2: case Dintrlv2: case Intrlv4: case Cmov: case ExitNz: break;
  }
  // clang-format on
  return {};
}

/// Leaves if an operation that has been lowered gave a wrong minimum or maximum of `a` and `b`.
void check_choices(Lowering& lowering, const isa::Operation& operation, Vec a, Vec b) {
  const auto check = [&](int operand, Vec (*choice)(Vec, Vec)) {
    const auto& registers = operation.operands;
    const bool keeps_result = operand == 2 || registers[operand] != registers[operand + 1];
    if (keeps_result && hull(a.range(), b.range()).fits(comparator_result_bits)) return;
    lowering.leave_if(~equal(lowering.read(registers[operand]), choice(a, b)));
  };
  using enum isa::Opcode;
  const isa::Opcode opcode = operation.opcode;
  if (opcode == Min || opcode == MinSetF || opcode == Sort2)
    check(opcode == Min ? 2 : opcode == MinSetF ? 1 : 0, min);
  if (opcode == Max || opcode == MaxSetF || opcode == Sort2) check(opcode == Max ? 2 : 1, max);
}

}  // namespace

void lower_checked_operation(Lowering& lowering, std::size_t statement) {
  const SpecializationKey& key = lowering.request.key;
  const auto& operation = std::get<isa::Operation>(lowering.request.command.body[statement].instruction);
  const isa::OperationInfo& row = isa::info(operation.opcode);
  const isa::Scale scale = isa::Scale::decode(key.words[operation.scale]);
  const bool is_checked = key.may_overflow[statement] || key.may_cut_factors[statement];
  const bool only_faults = row.multiplies() && !scale.multiply_problem().empty();
  if (!is_checked || only_faults || operation.opcode == isa::Opcode::Cmov) {
    return lower_operation(lowering, operation);
  }

  Registers in;
  for (std::size_t n = 0; n < in.size(); ++n) {
    if (isa::reads(row.roles[n])) in[n] = lowering.read(operation.operands[n]);
  }
  lower_operation(lowering, operation);
  if (key.may_cut_factors[statement]) {
    constexpr Range factors = Range::of_bits(multiplier_input_bits);
    lowering.leave_if(outside(in[0], factors) | outside(in[1], factors));
  }
  if (!key.may_overflow[statement]) return;
  if (const Vec wrapped = wrapped_lanes(operation.opcode, in, scale)) lowering.leave_if(wrapped);
  check_choices(lowering, operation, in[0], in[1]);
}

void check_marks(Lowering& lowering, const Accessor& from, const Elements& elements) {
  if (!from.key.may_be_unset) return;
  const Vec all_set = lowering.build.constant(0x01010101 >> (32 - 8 * from.memory_op.element_size()));
  const Vec unset = elements.enabled & ~equal(from.gather(elements, true) & all_set, all_set);
  lowering.leave_if(from.memory_op.kind == MemoryOp::Kind::Bins ? unset : unset & ~from.in_slack(elements));
}

void check_marks(Lowering& lowering, const Accessor& from, const isa::Load& load) {
  if (!from.key.may_be_unset) return;
  const isa::Command& command = lowering.request.command;
  const int used = used_elements(command, command.body[from.memory_op.statement]);
  const isa::LanePattern pattern = load.lane_pattern(lowering.request.key.words);
  for (int n = 0; n < info(load.distribution).registers && n * isa::lane_count < used; ++n) {
    const Vec offsets = lowering.build.literal(
        [&](int k) { return (isa::element_of_lane(pattern, k) + n) * from.memory_op.element_size(); });
    const Vec enabled = lowering.build.literal([&](int k) { return k < used ? -1 : 0; });
    check_marks(lowering, from, {offsets, enabled, from.span()});
  }
}

void check_stored_values(Lowering& lowering, const Accessor& to, const Elements& elements, Vec values) {
  const Vec misfits = outside(values, Range::of(to.memory_op.type));
  if (!misfits.is(0)) lowering.leave_if(misfits & elements.enabled & ~to.in_slack(elements));
}

void check_bins(Lowering& lowering, const Accessor& bins, const Elements& elements, Vec weights) {
  const base::ElementType type = bins.memory_op.type;
  if (bins.key.has_headroom && Range::of(base::ElementType::U8).contains(weights.range())) return;
  const bool may_overflow =
      lowering.request.key.may_overflow.any() && !(Range::of(type) + weights.range()).fits(isa::lane_bits);
  if (!may_overflow && !bins.key.may_misfit) return;
  const Vec sums = as_type(bins.gather(elements), type) + weights;
  if (may_overflow) lowering.leave_if(wraps(sums));
  if (bins.key.may_misfit) check_stored_values(lowering, bins, elements, wrap(sums));
}

}  // namespace vcop::emu::jit
