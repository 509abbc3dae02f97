#include "emu/checks/arithmetic.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "isa/names.hpp"
#include "isa/table.hpp"

namespace vcop::emu {
namespace {

constexpr int multiplier_bits = 17;
constexpr int comparator_bits = 33;

constexpr bool fits_bits(std::int64_t value, int bits) { return base::signed_bits(value, bits) == value; }

/// One lane of an operation's three registers.
struct LaneValues {
  std::int64_t a = 0;
  std::int64_t b = 0;
  std::int64_t d = 0;
};

/// A step of an operation that can leave 40 bits: "`left` `sign` `right`".
struct Wrap {
  std::int64_t left;
  std::string_view sign;
  std::int64_t right;
};

std::optional<Wrap> wrap_of_sum(std::int64_t x, std::int64_t y) {
  if (fits_bits(x + y, isa::lane_bits)) return std::nullopt;
  return Wrap{x, "+", y};
}

std::optional<Wrap> wrap_of_difference(std::int64_t x, std::int64_t y) {
  if (fits_bits(x - y, isa::lane_bits)) return std::nullopt;
  return Wrap{x, "-", y};
}

std::optional<Wrap> wrap_of_distance(std::int64_t x, std::int64_t y) {
  return wrap_of_difference(std::max(x, y), std::min(x, y));
}

std::optional<Wrap> wrap_of_shift(std::int64_t x, std::int64_t amount) {
  const auto n = static_cast<int>(base::signed_bits(amount, 6));
  if (n <= 0 || fits_bits(x, isa::lane_bits - n)) return std::nullopt;
  return Wrap{x, "<<", n};
}

/// `accumulator` is what the operation left in `d`.
std::optional<Wrap> wrap_at_40(isa::Opcode opcode, LaneValues in, std::int64_t accumulator) {
  using enum isa::Opcode;
  const auto [a, b, d] = in;
  // clang-format off
  switch (opcode) {
    case Add: return wrap_of_sum(a, b);
    case Sub:
    case CmpGe: return wrap_of_difference(a, b);
    case Abs: return wrap_of_distance(a, 0);
    case AbsDif: return wrap_of_distance(a, b);
    case AddH: return wrap_of_sum(a, b >> 32);
    case AddSub: return wrap_of_sum(a, b) ? wrap_of_sum(a, b) : wrap_of_difference(a, b);
    case Sign: return a < 0 ? wrap_of_difference(0, b) : std::nullopt;
    case Add3: return wrap_of_sum(d, a + b);
    case Adif3: return wrap_of_sum(d, a - b);
    case Sad: return wrap_of_distance(a, b) ? wrap_of_distance(a, b) : wrap_of_sum(d, std::abs(a - b));
    case Shf:
    case ShfOr: return wrap_of_shift(a, b);
    // A product has fewer than 40 bits, so the wrapped change in the accumulator is the product itself.
    case Madd: return wrap_of_sum(d, base::signed_bits(accumulator - d, isa::lane_bits));
    case Msub: return wrap_of_difference(d, base::signed_bits(d - accumulator, isa::lane_bits));
    case Nop: case Mpy: case And: case Or: case Xor: case AndN: case Not: case And3: case Or3: case Xor3: case Rnd:
    case Shf16: case CmpEq: case CmpGt: case Min: case Max: case MinSetF: case MaxSetF: case Sort2: case Sel:
    case Swap: case BitC: case BitR: case Lmbd: case BinLog: case BitI: case BitDi: case BitPk: case BitUnpk:
    case BitTr: case Intrlv: case Dintrlv: case Intrlv2: case Dintrlv2: case Intrlv4: case Cmov: case ExitNz: break;
  }
  // clang-format on
  return std::nullopt;
}

/// A minimum or a maximum that came out wrong.
struct WrongChoice {
  std::string_view what;
  std::int64_t got;
};

std::optional<WrongChoice> wrap_at_33(isa::Opcode opcode, LaneValues in, LaneValues out) {
  using enum isa::Opcode;
  std::optional<std::int64_t> least;
  std::optional<std::int64_t> most;
  if (opcode == Min || opcode == MinSetF || opcode == Sort2) {
    least = opcode == Min ? out.d : opcode == MinSetF ? out.b : out.a;
  }
  if (opcode == Max || opcode == MaxSetF || opcode == Sort2) most = opcode == Max ? out.d : out.b;
  if (least && *least != std::min(in.a, in.b)) return WrongChoice{"minimum", *least};
  if (most && *most != std::max(in.a, in.b)) return WrongChoice{"maximum", *most};
  return std::nullopt;
}

void check_multiplier(const Context& context, const isa::Statement& statement, const Operands& before) {
  const auto& operation = std::get<isa::Operation>(statement.instruction);
  for (int lane = 0; lane < isa::lane_count; ++lane) {
    for (int n = 0; n < 2; ++n) {
      const std::int64_t value = before[n][lane];
      if (fits_bits(value, multiplier_bits)) continue;
      if (!context.log.wants(statement, base::Warning::MultiplyRange)) return;
      context.warn(
          statement, base::Warning::MultiplyRange,
          fmt::format("{} holds {}, which the multiplier reads as {}: its inputs have 17 bits, "
                      "-65536 to 65535",
                      isa::written_as(statement, operation.operands[n]), value,
                      base::signed_bits(value, multiplier_bits)),
          {.lane = lane,
           .hint = fmt::format("scale the value down first, or split it with {} and multiply each half",
                               isa::worded_for(*context.run.command, "VSHF16", "jus16()"))});
    }
  }
}

}  // namespace

void check_arithmetic(const Context& context, const isa::Statement& statement, const Operands& before) {
  const auto& operation = std::get<isa::Operation>(statement.instruction);
  if (isa::info(operation.opcode).multiplies()) check_multiplier(context, statement, before);

  const auto after = [&](int n, int lane) { return context.machine[operation.operands[n]][lane]; };
  for (int lane = 0; lane < isa::lane_count; ++lane) {
    const LaneValues in{before[0][lane], before[1][lane], before[2][lane]};
    const LaneValues out{after(0, lane), after(1, lane), after(2, lane)};
    const std::optional<Wrap> wrap = wrap_at_40(operation.opcode, in, out.d);
    const std::optional<WrongChoice> choice = wrap_at_33(operation.opcode, in, out);
    if (!wrap && !choice) continue;
    if (!context.log.wants(statement, base::Warning::Overflow)) return;
    const std::string message = wrap ? fmt::format("{} {} {} does not fit a lane's {} bits, and wraps",
                                                   wrap->left, wrap->sign, wrap->right, isa::lane_bits)
                                     : fmt::format("the {} of {} and {} comes out as {}: it has only {} bits",
                                                   choice->what, in.a, in.b, choice->got, comparator_bits);
    const std::string hint =
        wrap ? "scale the operands down, or accumulate fewer terms"
             : isa::worded_for(*context.run.command, "compare wider values with VCMPGT, and choose with VSEL",
                               "compare wider values with >, and choose with select()");
    context.warn(statement, base::Warning::Overflow, message, {.lane = lane, .hint = hint});
  }
}

}  // namespace vcop::emu
