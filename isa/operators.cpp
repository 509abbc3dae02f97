#include "isa/operators.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/element_type.hpp"
#include "base/words.hpp"

namespace vcop::isa {
namespace {

constexpr std::int64_t most_negative = std::numeric_limits<std::int64_t>::min();

bool divide(Operator op, std::int64_t a, std::int64_t b, std::int64_t& result) {
  if (b == 0) return false;
  if (b == -1) {
    result = 0;
    return op == Operator::Remainder || !__builtin_sub_overflow(0, a, &result);
  }
  const bool rounds_up = op == Operator::CeilDiv && a % b != 0 && (a < 0) == (b < 0);
  result = op == Operator::Remainder ? a % b : a / b + (rounds_up ? 1 : 0);
  return true;
}

bool shift(Operator op, std::int64_t a, std::int64_t b, std::int64_t& result) {
  if (b < 0 || b > 63) return false;
  result = op == Operator::ShiftRight ? a >> b : a << b;
  return op == Operator::ShiftRight || result >> b == a;
}

}  // namespace

bool compute(Operator op, std::int64_t a, std::int64_t b, std::int64_t& result) {
  const auto give = [&](std::int64_t n) {
    result = n;
    return true;
  };
  switch (op) {
    case Operator::Negate: return a != most_negative && give(-a);
    case Operator::Abs: return a != most_negative && give(a < 0 ? -a : a);
    case Operator::Not: return give(a == 0);
    case Operator::Complement: return give(~a);
    case Operator::Multiply: return !__builtin_mul_overflow(a, b, &result);
    case Operator::Add: return !__builtin_add_overflow(a, b, &result);
    case Operator::Subtract: return !__builtin_sub_overflow(a, b, &result);
    case Operator::Divide:
    case Operator::Remainder:
    case Operator::CeilDiv: return divide(op, a, b, result);
    case Operator::Align:
      return b > 0 && divide(Operator::CeilDiv, a, b, result) && !__builtin_mul_overflow(result, b, &result);
    case Operator::ShiftLeft:
    case Operator::ShiftRight: return shift(op, a, b, result);
    case Operator::SignExtend: return b > 0 && b <= 64 && give(base::signed_bits(a, static_cast<int>(b)));
    case Operator::Less: return give(a < b);
    case Operator::LessEqual: return give(a <= b);
    case Operator::Greater: return give(a > b);
    case Operator::GreaterEqual: return give(a >= b);
    case Operator::Equal: return give(a == b);
    case Operator::NotEqual: return give(a != b);
    case Operator::BitAnd: return give(a & b);
    case Operator::BitXor: return give(a ^ b);
    case Operator::BitOr: return give(a | b);
    case Operator::Min: return give(std::min(a, b));
    case Operator::Max: return give(std::max(a, b));
    case Operator::And: return give(a != 0 && b != 0);
    case Operator::Or: return give(a != 0 || b != 0);
  }
  return false;
}

std::errc read_literal(std::string_view text, std::int64_t& result) {
  const std::string_view prefix = text.substr(0, 2);
  const int base = base::same_word(prefix, "0x") ? 16 : base::same_word(prefix, "0b") ? 2 : 10;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (base == 10 ? 0 : 2), end, result, base);
  return stop == end ? error : std::errc::invalid_argument;
}

}  // namespace vcop::isa
