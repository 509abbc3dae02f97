// C's integer arithmetic on a 32-bit target, over formulas.
#pragma once

#include <cstdint>

#include "base/element_type.hpp"
#include "base/source.hpp"
#include "isa/formula.hpp"

namespace vcop::kernelc {

/// A value of type `int` or `unsigned`. Narrower types are promoted as they are read.
struct Scalar {
  /// What an expression is made of. Each includes those before it.
  enum class Parts : std::uint8_t { Literals, Constants, Anything };

  isa::Formula value;  ///< always within the range of its type
  bool is_unsigned = false;
  /// What the value may be. Arithmetic wraps a result only if its range leaves the type.
  isa::Range range{0, 0};
  Parts parts = Parts::Literals;
  bool is_long = false;  ///< whether a PC would give it 64 bits
  int size = 4;          ///< for `sizeof`, which sees the type before promotion

  static Scalar of(std::int64_t number, bool is_unsigned = false, Parts parts = Parts::Literals);
  /// An argument or an element of memory, converted to `type` and promoted.
  static Scalar read(const isa::Formula& value, base::ElementType type);

  /// Whether its text has only literals, VCOP_SIMD_WIDTH and `sizeof`.
  bool is_constant() const { return parts != Parts::Anything; }
  /// Of a constant. Throws base::Error if it divides by zero.
  std::int64_t number() const { return value.evaluate({}); }

  Scalar as_int() const;
  Scalar as_unsigned() const;
};

/// `op` is Negate, Not or Complement.
Scalar apply(isa::Operator op, const Scalar& a);
/// `op` is one of isa::binary_operators. A division by zero is an error at `span`, once it is evaluated.
Scalar apply(isa::Operator op, const Scalar& a, const Scalar& b, base::Span span = {});
Scalar choose(const Scalar& condition, const Scalar& then, const Scalar& otherwise);

}  // namespace vcop::kernelc
