#include "kernelc/lower/scalar.hpp"

#include <algorithm>
#include <limits>

namespace vcop::kernelc {
namespace {

using isa::Formula;
using isa::Operator;
using isa::Range;

constexpr Range any_number{std::numeric_limits<std::int64_t>::min(),
                           std::numeric_limits<std::int64_t>::max()};

constexpr base::ElementType word_type(bool is_unsigned) {
  return is_unsigned ? base::ElementType::U32 : base::ElementType::S32;
}

/// Gives a type to an exact result, and wraps it if it may not fit.
Scalar wrapped(Scalar exact, bool is_unsigned) {
  const Range limits = isa::range_of(word_type(is_unsigned));
  exact.is_unsigned = is_unsigned;
  exact.size = 4;
  if (!limits.contains(exact.range.lo) || !limits.contains(exact.range.hi)) {
    exact.value = exact.value.as(word_type(is_unsigned));
    exact.range = limits;
  }
  if (exact.value.is_number()) exact.range = {exact.number(), exact.number()};
  return exact;
}

/// The range of an operator that takes its extremes where its operands do.
Range corners(Operator op, Range a, Range b) {
  Range result{any_number.hi, any_number.lo};
  for (const std::int64_t x : {a.lo, a.hi}) {
    for (const std::int64_t y : {b.lo, b.hi}) {
      std::int64_t corner = 0;
      if (!isa::compute(op, x, y, corner)) return any_number;
      result = {std::min(result.lo, corner), std::max(result.hi, corner)};
    }
  }
  return result;
}

Scalar combined(Operator op, const Scalar& a, const Scalar& b, Range range, base::Span span = {}) {
  return {Formula::apply(op, a.value, b.value, span), false, range, std::max(a.parts, b.parts),
          a.is_long || b.is_long};
}

Scalar truth(Operator op, const Scalar& a, const Scalar& b, base::Span span) {
  Scalar result = wrapped(combined(op, a, b, {0, 1}, span), false);
  result.is_long = false;
  return result;
}

/// C leaves a count outside 0 to 31 undefined. A constant one shifts every bit out, as compilers fold it, and
/// of any other the low five bits count, as on the PC that runs TI's host emulation.
Scalar shifted(Operator op, const Scalar& a, Scalar count, base::Span span) {
  constexpr Range counts{0, 31};
  if (count.is_constant() && count.value.is_number() && !counts.contains(count.number())) {
    return shifted(op, shifted(op, a, Scalar::of(counts.hi), span), Scalar::of(1, false, count.parts), span);
  }
  if (!counts.contains(count.range.lo) || !counts.contains(count.range.hi)) {
    count.value = count.value & counts.hi;
    count.range = counts;
  }
  count.is_long = false;
  return wrapped(combined(op, a, count, corners(op, a.range, count.range), span), a.is_unsigned);
}

/// The range of a result whose operands have the same type.
Range result_range(Operator op, const Scalar& a, const Scalar& b) {
  if (op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply) {
    return corners(op, a.range, b.range);
  }
  if (op == Operator::Divide) {
    if (b.range.lo > 0) return corners(op, a.range, b.range);
    return a.is_unsigned ? Range{0, a.range.hi} : any_number;
  }
  if (op == Operator::Remainder) {
    return {std::min<std::int64_t>(a.range.lo, 0), std::max<std::int64_t>(a.range.hi, 0)};
  }
  if (op == Operator::BitAnd && (a.range.lo >= 0 || b.range.lo >= 0)) {
    return {0, (b.range.lo >= 0 ? b : a).range.hi};
  }
  return isa::range_of(word_type(a.is_unsigned));
}

constexpr bool compares(Operator op) {
  using enum Operator;
  return op == Less || op == LessEqual || op == Greater || op == GreaterEqual || op == Equal ||
         op == NotEqual;
}

}  // namespace

Scalar Scalar::of(std::int64_t number, bool is_unsigned, Parts parts) {
  return wrapped({number, is_unsigned, {number, number}, parts}, is_unsigned);
}

Scalar Scalar::read(const Formula& value, base::ElementType type) {
  return {value.as(type), type == base::ElementType::U32, isa::range_of(type), Parts::Anything, false,
          size_of(type)};
}

Scalar Scalar::as_int() const { return wrapped(*this, false); }

Scalar Scalar::as_unsigned() const { return wrapped(*this, true); }

Scalar apply(Operator op, const Scalar& a) {
  if (op == Operator::Not) return truth(Operator::Equal, a, Scalar::of(0), {});
  return apply(Operator::Subtract, Scalar::of(op == Operator::Complement ? -1 : 0), a);
}

Scalar apply(Operator op, const Scalar& a, const Scalar& b, base::Span span) {
  if (op == Operator::And || op == Operator::Or) return truth(op, a, b, span);
  if (op == Operator::ShiftLeft || op == Operator::ShiftRight) return shifted(op, a, b, span);
  const bool is_unsigned = a.is_unsigned || b.is_unsigned;
  // The low 32 bits of these results do not depend on the operands' signs, and two ints' product fits a
  // formula.
  const bool ignores_signs = op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply;
  const Scalar x = wrapped(a, is_unsigned && !ignores_signs);
  const Scalar y = wrapped(b, is_unsigned && !ignores_signs);
  if (compares(op)) return truth(op, x, y, span);
  return wrapped(combined(op, x, y, result_range(op, x, y), span), is_unsigned);
}

Scalar choose(const Scalar& condition, const Scalar& then, const Scalar& otherwise) {
  const bool is_unsigned = then.is_unsigned || otherwise.is_unsigned;
  const Scalar a = wrapped(then, is_unsigned);
  const Scalar b = wrapped(otherwise, is_unsigned);
  const Range range{std::min(a.range.lo, b.range.lo), std::max(a.range.hi, b.range.hi)};
  return wrapped({Formula::choose(condition.value, a.value, b.value), is_unsigned, range,
                  std::max({condition.parts, a.parts, b.parts}), a.is_long || b.is_long},
                 is_unsigned);
}

}  // namespace vcop::kernelc
