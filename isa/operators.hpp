// The arithmetic of expressions: C's operators on 64-bit integers, with no undefined case. The debugger's
// expressions use it too.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <system_error>

namespace vcop::isa {

// clang-format off
/// Bytecode stores these numbers. SignExtend reads the low `b` bits of `a` as signed.
enum class Operator : std::uint8_t {
  Negate, Not, Complement, Abs,
  Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight,
  Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, BitAnd, BitXor, BitOr, And, Or,
  Min, Max, CeilDiv, Align, SignExtend,
};
// clang-format on

struct BinaryOperator {
  std::string_view symbol;
  int precedence;  ///< higher binds tighter
  Operator op;
};

// clang-format off
inline constexpr std::array<BinaryOperator, 18> binary_operators{{
    {"*", 10, Operator::Multiply}, {"/", 10, Operator::Divide}, {"%", 10, Operator::Remainder},
    {"+", 9, Operator::Add}, {"-", 9, Operator::Subtract},
    {"<<", 8, Operator::ShiftLeft}, {">>", 8, Operator::ShiftRight},
    {"<", 7, Operator::Less}, {"<=", 7, Operator::LessEqual}, {">", 7, Operator::Greater}, {">=", 7, Operator::GreaterEqual},
    {"==", 6, Operator::Equal}, {"!=", 6, Operator::NotEqual},
    {"&", 5, Operator::BitAnd}, {"^", 4, Operator::BitXor}, {"|", 3, Operator::BitOr},
    {"&&", 2, Operator::And}, {"||", 1, Operator::Or},
}};
// clang-format on

/// A unary operator ignores `b`. False on overflow, division by zero, or a shift outside 0..63.
bool compute(Operator op, std::int64_t a, std::int64_t b, std::int64_t& result);

/// Reads all of `text` as a decimal, `0x` or `0b` literal. Fails as std::from_chars does.
std::errc read_literal(std::string_view text, std::int64_t& result);

}  // namespace vcop::isa
