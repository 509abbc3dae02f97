#include "isa/operators.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/words.hpp"

namespace vcop::assembler {
namespace {

constexpr std::int64_t most_negative = std::numeric_limits<std::int64_t>::min();

bool divide(Op op, std::int64_t a, std::int64_t b, std::int64_t& result) {
  if (b == 0) return false;
  if (b == -1) {
    result = 0;
    return op == Op::Remainder || !__builtin_sub_overflow(0, a, &result);
  }
  const bool rounds_up = op == Op::CeilDiv && a % b != 0 && (a < 0) == (b < 0);
  result = op == Op::Remainder ? a % b : a / b + (rounds_up ? 1 : 0);
  return true;
}

bool shift(Op op, std::int64_t a, std::int64_t b, std::int64_t& result) {
  if (b < 0 || b > 63) return false;
  result = op == Op::ShiftRight ? a >> b : a << b;
  return op == Op::ShiftRight || result >> b == a;
}

}  // namespace

bool compute(Op op, std::int64_t a, std::int64_t b, std::int64_t& result) {
  const auto give = [&](std::int64_t n) {
    result = n;
    return true;
  };
  switch (op) {
    case Op::Negate: return a != most_negative && give(-a);
    case Op::Abs: return a != most_negative && give(a < 0 ? -a : a);
    case Op::Not: return give(a == 0);
    case Op::Complement: return give(~a);
    case Op::Multiply: return !__builtin_mul_overflow(a, b, &result);
    case Op::Add: return !__builtin_add_overflow(a, b, &result);
    case Op::Subtract: return !__builtin_sub_overflow(a, b, &result);
    case Op::Divide:
    case Op::Remainder:
    case Op::CeilDiv: return divide(op, a, b, result);
    case Op::Align:
      return b > 0 && divide(Op::CeilDiv, a, b, result) && !__builtin_mul_overflow(result, b, &result);
    case Op::ShiftLeft:
    case Op::ShiftRight: return shift(op, a, b, result);
    case Op::Less: return give(a < b);
    case Op::LessEqual: return give(a <= b);
    case Op::Greater: return give(a > b);
    case Op::GreaterEqual: return give(a >= b);
    case Op::Equal: return give(a == b);
    case Op::NotEqual: return give(a != b);
    case Op::BitAnd: return give(a & b);
    case Op::BitXor: return give(a ^ b);
    case Op::BitOr: return give(a | b);
    case Op::Min: return give(std::min(a, b));
    case Op::Max: return give(std::max(a, b));
    case Op::And: return give(a != 0 && b != 0);
    case Op::Or: return give(a != 0 || b != 0);
  }
  return false;
}

std::errc read_literal(std::string_view text, std::int64_t& result) {
  const std::string_view prefix = text.substr(0, 2);
  const int base = same_word(prefix, "0x") ? 16 : same_word(prefix, "0b") ? 2 : 10;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (base == 10 ? 0 : 2), end, result, base);
  return stop == end ? error : std::errc::invalid_argument;
}

}  // namespace vcop::assembler
