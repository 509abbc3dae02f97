#pragma once

// The arithmetic of expressions: C's operators on 64-bit integers, with no undefined case. The debugger's
// expressions use it too.

#include <array>
#include <cstdint>
#include <string_view>
#include <system_error>

namespace vcop::assembler {

// clang-format off
enum class Op : std::uint8_t {
  Negate, Not, Complement, Abs,
  Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight,
  Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, BitAnd, BitXor, BitOr, And, Or,
  Min, Max, CeilDiv, Align,
};
// clang-format on

struct BinaryOperator {
  std::string_view symbol;
  int precedence;  ///< higher binds tighter
  Op op;
};

// clang-format off
inline constexpr std::array<BinaryOperator, 18> binary_operators{{
    {"*", 10, Op::Multiply}, {"/", 10, Op::Divide}, {"%", 10, Op::Remainder},
    {"+", 9, Op::Add}, {"-", 9, Op::Subtract},
    {"<<", 8, Op::ShiftLeft}, {">>", 8, Op::ShiftRight},
    {"<", 7, Op::Less}, {"<=", 7, Op::LessEqual}, {">", 7, Op::Greater}, {">=", 7, Op::GreaterEqual},
    {"==", 6, Op::Equal}, {"!=", 6, Op::NotEqual},
    {"&", 5, Op::BitAnd}, {"^", 4, Op::BitXor}, {"|", 3, Op::BitOr},
    {"&&", 2, Op::And}, {"||", 1, Op::Or},
}};
// clang-format on

/// A unary operator ignores `b`. False on overflow, division by zero, or a shift outside 0..63.
bool compute(Op op, std::int64_t a, std::int64_t b, std::int64_t& result);

/// Reads all of `text` as a decimal, `0x` or `0b` literal. Fails as std::from_chars does.
std::errc read_literal(std::string_view text, std::int64_t& result);

}  // namespace vcop::assembler
