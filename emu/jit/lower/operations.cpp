// The operations as docs/instructions.md defines them. Each wrap or cut that the ranges show to change
// nothing costs nothing, so the general form is written everywhere.

#include <utility>

#include "emu/jit/lower/bits.hpp"
#include "emu/jit/lower/instructions.hpp"
#include "isa/table.hpp"

namespace vcop::emu::jit {
namespace {

/// Where `a - b`, cut to `bits`, is negative.
Vec falls_short(Vec a, Vec b, int bits) {
  return (a.range() - b.range()).fits(bits) ? greater(b, a) : negative(as_signed(a - b, bits));
}

/// Where `a - b`, cut to 34 bits, is positive.
Vec exceeds(Vec a, Vec b) {
  return (a.range() - b.range()).fits(34) ? greater(a, b) : greater(as_signed(a - b, 34), 0);
}

/// The comparator of VMIN, VMAX and VSORT2 sees 34 bits, and their results keep 33.
Vec lesser(Vec a, Vec b) {
  return as_signed((a.range() - b.range()).fits(34) ? min(a, b) : select(falls_short(a, b, 34), a, b), 33);
}

Vec larger(Vec a, Vec b, Vec (*prefers_a)(Vec, Vec)) {
  return as_signed((a.range() - b.range()).fits(34) ? max(a, b) : select(prefers_a(a, b), a, b), 33);
}

Vec reaches(Vec a, Vec b) { return ~falls_short(a, b, 34); }
Vec distance(Vec a, Vec b) { return abs(wrap(a - b)); }
Vec low_bit_set(Vec a) { return as_signed(a, 1); }

Vec shifted(Vec a, Vec b) {
  const Vec count = as_signed(b, 6);
  return wrap(a << max(count, a.like(0))) >> max(-count, a.like(0));
}

/// What an operation writes, in the order of its operands.
struct Results {
  Vec first;
  Vec second{};
};

Results permuted(Vec a, Vec b, std::uint32_t first, std::uint32_t second) {
  return {permute(a, b, first), permute(a, b, second)};
}

/// `a`, `b` and `c` are the operands, where it reads them.
Results compute(isa::Opcode opcode, Vec a, Vec b, Vec c, isa::Scale scale) {
  const auto product = [&] { return scaled(as_signed(a, 17) * as_signed(b, 17), scale); };
  using enum isa::Opcode;
  switch (opcode) {
    case Add: return {a + b};
    case Sub: return {a - b};
    case Abs: return {abs(a)};
    case AbsDif: return {distance(a, b)};
    case AddH: return {a + (b >> 32)};
    case AddSub: return {a + b, a - b};
    case Sign: return {select(negative(a), -b, greater(a, 0) & b)};
    case Mpy: return {product()};
    case Madd: return {c + product()};
    case Msub: return {c - product()};
    case Add3: return {c + (a + b)};
    case Adif3: return {c + (a - b)};
    case Sad: return {c + distance(a, b)};
    case And: return {a & b};
    case Or: return {a | b};
    case Xor: return {a ^ b};
    case AndN: return {a & ~b};
    case Not: return {~a};
    case And3: return {a & b & c};
    case Or3: return {a | b | c};
    case Xor3: return {a ^ b ^ c};
    case Shf: return {shifted(a, b)};
    case ShfOr: return {c | shifted(a, b)};
    case Rnd: return {rounded(a, as_unsigned(b, 5))};
    case Shf16: return {as_unsigned(a, 16) << 16, as_signed(a, 33) >> 16};
    case CmpEq: return {equal(a, b) & 1};
    case CmpGt: return {greater(a, b) & 1};
    case CmpGe: return {~falls_short(a, b, isa::lane_bits) & 1};
    case Min: return {lesser(a, b)};
    case Max: return {larger(a, b, exceeds)};
    case MinSetF: return {lesser(a, b), falls_short(a, b, 34) & 1};
    case MaxSetF: return {larger(a, b, exceeds), exceeds(a, b) & 1};
    case Sort2: return {lesser(a, b), larger(a, b, reaches)};
    case Sel: return {select(nonzero(a), b, c)};
    case Swap: return {select(low_bit_set(a), c, b), select(low_bit_set(a), b, c)};
    case BitC: return {count_bits(a)};
    case BitR: return {reverse_bits(a)};
    case Lmbd: return {top_bit(as_unsigned(a ^ ~low_bit_set(b), isa::lane_bits))};
    case BinLog: return {binary_log(a)};
    case BitI: return {spread_bits(a) << 1 | spread_bits(b)};
    case BitDi: return {even_bits(a >> 1), even_bits(a)};
    case BitPk: return {bits_of(reaches(a, b))};
    case BitUnpk: {
      const Vec flags = as_unsigned(a, 8);
      return {nonzero(permute(flags, flags, 0) & a.builder->literal([](int k) { return 1 << k; })) & b};
    }
    case BitTr: return {transpose_bits(a)};
    case Intrlv: return permuted(a, b, 0xB3A29180, 0xF7E6D5C4);
    case Dintrlv: return permuted(a, b, 0xECA86420, 0xFDB97531);
    case Intrlv2: return permuted(a, b, 0xBA329810, 0xFE76DC54);
    case Dintrlv2: return permuted(a, b, 0xDC985410, 0xFEBA7632);
    case Intrlv4: return permuted(a, b, 0xBA983210, 0xFEDC7654);
    case Nop:
    case Cmov:
    case ExitNz: break;
  }
  return {};
}

void move_if(Lowering& lowering, const isa::Operation& operation) {
  const Vec holds = lowering.holds(operation.when);
  if (holds.is(0)) return;
  const Vec value = lowering.read(operation.operands[0]);
  const isa::VReg target = operation.operands[1];
  lowering.write(target, holds.is(-1) ? value : select(holds, value, lowering.read(target)));
}

void exit_if(Lowering& lowering, const isa::Operation& operation) {
  const Vec asked = nonzero(lowering.read(operation.operands[0]));
  Vec& exit = lowering.exits[static_cast<int>(operation.scope)];
  exit = exit ? exit | asked : asked;
  lowering.note_stop();
}

}  // namespace

void lower_operation(Lowering& lowering, const isa::Operation& operation) {
  if (operation.opcode == isa::Opcode::Cmov) return move_if(lowering, operation);
  if (operation.opcode == isa::Opcode::ExitNz) return exit_if(lowering, operation);
  const isa::OperationInfo& row = isa::info(operation.opcode);
  const isa::Scale scale = isa::Scale::decode(lowering.request.key.words[operation.scale]);
  if (row.multiplies() && !scale.multiply_problem().empty()) return lowering.leave();

  std::array<Vec, 3> operands;
  for (std::size_t n = 0; n < operands.size(); ++n) {
    if (isa::reads(row.roles[n])) operands[n] = lowering.read(operation.operands[n]);
  }
  Results results = compute(operation.opcode, operands[0], operands[1], operands[2], scale);
  for (std::size_t n = 0; n < operands.size(); ++n) {
    if (isa::writes(row.roles[n])) {
      lowering.write(operation.operands[n], wrap(std::exchange(results.first, results.second)));
    }
  }
}

}  // namespace vcop::emu::jit
