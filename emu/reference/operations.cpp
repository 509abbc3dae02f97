#include "emu/reference/operations.hpp"

#include <bit>
#include <cstdlib>
#include <utility>

namespace vcop::emu::reference {
namespace {

using Lane = std::int64_t;
using Two = std::pair<Lane, Lane>;

constexpr Lane s40(Lane x) { return base::signed_bits(x, isa::lane_bits); }
constexpr Lane s34(Lane x) { return base::signed_bits(x, 34); }
constexpr Lane s33(Lane x) { return base::signed_bits(x, 33); }
constexpr Lane s17(Lane x) { return base::signed_bits(x, 17); }
constexpr std::uint32_t u32(Lane x) { return static_cast<std::uint32_t>(x); }
constexpr Lane bit(Lane x, int n) { return x >> n & 1; }

constexpr Lane shifted(Lane a, Lane b) {
  const Lane n = base::signed_bits(b, 6);
  return n < 0 ? a >> -n : a << n;
}

/// Bit j of the result is source(j).
template <class Source>
constexpr Lane from_bits(int count, Source source) {
  Lane result = 0;
  for (int j = 0; j < count; ++j) result |= Lane{source(j)} << j;
  return result;
}

/// -1 for 0.
constexpr int top_bit(Lane x) { return 63 - std::countl_zero(static_cast<std::uint64_t>(x)); }

constexpr Lane binary_log(Lane x) {
  if (x < 1 << 17) return x << 11;
  const int t = top_bit(x);
  return (Lane{t - 16} << 28) + shifted(x - (Lane{1} << t), 28 - t);
}

void each_lane(auto visit) {
#pragma GCC unroll 8
  for (int k = 0; k < isa::lane_count; ++k) visit(k);
}

/// An operation's registers, in the order in which they are written. Results wrap to 40 bits, and none is
/// written until all that it depends on has been read.
struct Operands {
  isa::Lanes& x;
  isa::Lanes& y;
  isa::Lanes& z;

  /// a, d
  void unary(auto f) const {
    each_lane([&](int k) { y[k] = s40(f(x[k])); });
  }
  /// a, b, d
  void binary(auto f) const {
    each_lane([&](int k) { z[k] = s40(f(x[k], y[k])); });
  }
  /// a, b, d, d
  void ternary(auto f) const {
    each_lane([&](int k) { z[k] = s40(f(x[k], y[k], z[k])); });
  }
  /// Two results, from all three operands.
  void two(isa::Lanes& first, isa::Lanes& second, auto f) const {
    for (int k = 0; k < isa::lane_count; ++k) {
      const Two results = f(x[k], y[k], z[k]);
      first[k] = s40(results.first);
      second[k] = s40(results.second);
    }
  }
  /// Lane k of the result is f(k), which may read any lane.
  static void across(isa::Lanes& target, auto f) {
    isa::Lanes result{};
    for (int k = 0; k < isa::lane_count; ++k) result[k] = f(k);
    target = result;
  }
  /// `order` names the source of each lane of x and then of y: 0 to 7 are those of x, and 8 to 15 those of y.
  void shuffle(const std::array<int, 16>& order) const {
    const std::array before{x, y};
    for (int k = 0; k < 16; ++k) (k < 8 ? x : y)[k % 8] = before[order[k] / 8][order[k] % 8];
  }
};

}  // namespace

void operate(const isa::Operation& operation, const isa::Scale& scale,
             std::array<isa::Lanes, isa::vector_count>& vectors) {
  const auto& [first, second, third] = operation.operands;
  const Operands o{vectors[first.number], vectors[second.number], vectors[third.number]};
  const auto product = [&scale](Lane a, Lane b) { return scaled(s17(a) * s17(b), scale); };
  const auto choose = [](bool take_a, Lane a, Lane b) { return Two{s33(take_a ? a : b), take_a}; };

  using enum isa::Opcode;
  // clang-format off
  switch (operation.opcode) {
    case Nop:      return;
    case Add:      return o.binary([](Lane a, Lane b) { return a + b; });
    case Sub:      return o.binary([](Lane a, Lane b) { return a - b; });
    case Abs:      return o.unary([](Lane a) { return std::abs(a); });
    case AbsDif:   return o.binary([](Lane a, Lane b) { return std::abs(s40(a - b)); });
    case AddH:     return o.binary([](Lane a, Lane b) { return a + (b >> 32); });
    case AddSub:   return o.two(o.x, o.y, [](Lane a, Lane b, Lane) { return Two{a + b, a - b}; });
    case Sign:     return o.binary([](Lane a, Lane b) { return a > 0 ? b : a < 0 ? -b : 0; });

    case Mpy:      return o.binary(product);
    case Madd:     return o.ternary([&](Lane a, Lane b, Lane d) { return d + product(a, b); });
    case Msub:     return o.ternary([&](Lane a, Lane b, Lane d) { return d - product(a, b); });
    case Add3:     return o.ternary([](Lane a, Lane b, Lane d) { return d + a + b; });
    case Adif3:    return o.ternary([](Lane a, Lane b, Lane d) { return d + a - b; });
    case Sad:      return o.ternary([](Lane a, Lane b, Lane d) { return d + std::abs(s40(a - b)); });

    case And:      return o.binary([](Lane a, Lane b) { return a & b; });
    case Or:       return o.binary([](Lane a, Lane b) { return a | b; });
    case Xor:      return o.binary([](Lane a, Lane b) { return a ^ b; });
    case AndN:     return o.binary([](Lane a, Lane b) { return a & ~b; });
    case Not:      return o.unary([](Lane a) { return ~a; });
    case And3:     return o.ternary([](Lane a, Lane b, Lane d) { return d & a & b; });
    case Or3:      return o.ternary([](Lane a, Lane b, Lane d) { return d | a | b; });
    case Xor3:     return o.ternary([](Lane a, Lane b, Lane d) { return d ^ a ^ b; });

    case Shf:      return o.binary(shifted);
    case ShfOr:    return o.ternary([](Lane a, Lane b, Lane d) { return d | shifted(a, b); });
    case Rnd:      return o.binary([](Lane a, Lane b) { return scaled(a, {isa::Rounding::Round, static_cast<int>(b & 31)}); });
    case Shf16:    return o.two(o.y, o.z, [](Lane a, Lane, Lane) { return Two{(a & 0xFFFF) << 16, s33(a) >> 16}; });

    case CmpEq:    return o.binary([](Lane a, Lane b) { return a == b; });
    case CmpGt:    return o.binary([](Lane a, Lane b) { return a > b; });
    case CmpGe:    return o.binary([](Lane a, Lane b) { return s40(a - b) >= 0; });
    case Min:      return o.binary([](Lane a, Lane b) { return s33(s34(a - b) < 0 ? a : b); });
    case Max:      return o.binary([](Lane a, Lane b) { return s33(s34(a - b) > 0 ? a : b); });
    case MinSetF:  return o.two(o.y, o.z, [&](Lane a, Lane m, Lane) { return choose(s34(a - m) < 0, a, m); });
    case MaxSetF:  return o.two(o.y, o.z, [&](Lane a, Lane m, Lane) { return choose(s34(a - m) > 0, a, m); });
    case Sort2:    return o.two(o.x, o.y, [](Lane a, Lane b, Lane) { return s34(a - b) >= 0 ? Two{s33(b), s33(a)} : Two{s33(a), s33(b)}; });
    case Sel:      return o.ternary([](Lane c, Lane a, Lane d) { return c != 0 ? a : d; });
    case Swap:     return o.two(o.y, o.z, [](Lane c, Lane a, Lane b) { return bit(c, 0) != 0 ? Two{b, a} : Two{a, b}; });

    case BitC:     return o.unary([](Lane a) { return std::popcount(u32(a)); });
    case BitR:     return o.unary([](Lane a) { return from_bits(32, [a](int j) { return bit(a, 31 - j); }); });
    case Lmbd:     return o.binary([](Lane a, Lane b) { return top_bit(base::unsigned_bits(bit(b, 0) != 0 ? a : ~a, isa::lane_bits)); });
    case BinLog:   return o.unary([](Lane a) { return binary_log(u32(a)); });
    case BitI:     return o.binary([](Lane a, Lane b) { return from_bits(32, [=](int j) { return bit(j % 2 == 1 ? a : b, j / 2); }); });
    case BitDi:    return o.two(o.y, o.z, [](Lane a, Lane, Lane) {
                     return Two{from_bits(16, [a](int j) { return bit(a, 2 * j + 1); }),
                                from_bits(16, [a](int j) { return bit(a, 2 * j); })};
                   });
    case BitPk:    return o.z.fill(from_bits(8, [&](int k) { return s34(o.x[k] - o.y[k]) >= 0; }));
    case BitUnpk:  return Operands::across(o.z, [&](int k) { return bit(o.x[0], k) * o.y[k]; });
    case BitTr:    return Operands::across(o.y, [&](int k) { return from_bits(8, [&](int j) { return bit(o.x[j], k); }); });

    case Intrlv:   return o.shuffle({0, 8, 1, 9, 2, 10, 3, 11,    4, 12, 5, 13, 6, 14, 7, 15});
    case Dintrlv:  return o.shuffle({0, 2, 4, 6, 8, 10, 12, 14,   1, 3, 5, 7, 9, 11, 13, 15});
    case Intrlv2:  return o.shuffle({0, 1, 8, 9, 2, 3, 10, 11,    4, 5, 12, 13, 6, 7, 14, 15});
    case Dintrlv2: return o.shuffle({0, 1, 4, 5, 8, 9, 12, 13,    2, 3, 6, 7, 10, 11, 14, 15});
    case Intrlv4:  return o.shuffle({0, 1, 2, 3, 8, 9, 10, 11,    4, 5, 6, 7, 12, 13, 14, 15});

    case Cmov:     return o.unary([](Lane a) { return a; });
    case ExitNz:   return;
  }
  // clang-format on
}

}  // namespace vcop::emu::reference
