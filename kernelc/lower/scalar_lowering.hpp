// Turns the expressions that the scalar core works out into formulas: scalars, lists and bases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/reporter.hpp"
#include "kernelc/lower/call_checks.hpp"
#include "kernelc/lower/parameter.hpp"
#include "kernelc/lower/scalar.hpp"
#include "kernelc/lower/scope.hpp"

namespace vcop::kernelc {

/// A vector pointer, with the scalars that are added to it. A base counts them in bytes, and `*` in elements.
struct VectorPointer {
  std::uint32_t parameter = 0;
  base::ElementType type{};
  isa::Formula address;
  isa::Formula offset{};
  std::string text{};  ///< of the pointer alone: "rows[r]"
};

/// Each function throws base::Error if the expression is not of its kind.
class ScalarLowering {
 public:
  ScalarLowering(Scope& scope, CallChecks& checks, base::Reporter& reporter)
      : scope_(scope), checks_(checks), reporter_(reporter) {}

  void declare(const ast::Parameter& parameter);

  Scalar scalar(const ast::Expression& expression);
  /// `what` starts the error: "the number of tables".
  std::int64_t constant(const ast::Expression& expression, std::string_view what);
  VectorPointer vector_pointer(const ast::Expression& expression);
  /// The first `count` elements of a list of scalars.
  std::vector<Scalar> elements(const ast::Expression& list, int count);

  /// Ends a message about an expression's value with those of its names: ", where w is 4 and r is 1".
  void explain(const ast::Expression& expression, Message& message);

 private:
  /// A place in a parameter that is a list.
  struct List {
    std::uint32_t parameter = 0;
    std::vector<isa::Formula> subscripts{0};  ///< one for each level of list that has been entered
    std::size_t row_level = 0;                ///< how many of Parameter::row_lengths have been entered
  };
  using Value = std::variant<Scalar, List, VectorPointer>;

  Value value(const ast::Expression& expression);
  Scalar number_of(const Value& operand, const ast::Expression& expression) const;
  Scalar literal(const ast::Expression& number);
  Value name(const ast::Expression& expression);
  Value argument(std::uint32_t parameter, std::vector<isa::Formula> subscripts,
                 const ast::Expression& expression) const;
  Value unary(const ast::Expression& expression);
  Value binary(const ast::Expression& expression);
  Scalar arithmetic(isa::Operator op, const Scalar& left, const ast::Expression& expression);
  Scalar conditional(const ast::Expression& expression);
  Scalar size_of_operand(const ast::Expression& operand);
  Value indexed(const ast::Expression& expression);
  Value advanced(Value pointer, isa::Operator op, const Scalar& count) const;
  Value dereferenced(Value pointer, const ast::Expression& expression) const;
  Scalar row_size(const List& list, std::size_t level) const;
  /// Lowers an operand that is evaluated only if `condition` holds.
  Value guarded(const isa::Formula& condition, const ast::Expression& operand);
  void warn_of_host_if(const isa::Formula& condition, base::Span span, const Message& message,
                       std::string note);

  Scope& scope_;
  CallChecks& checks_;
  base::Reporter& reporter_;
  std::vector<Parameter> parameters_;
  isa::Formula is_evaluated_ = 1;  ///< whether the scalar core reaches the expression that is being lowered
};

/// Whether the expression's text starts with a minus sign, brackets aside. Its author then means a negative
/// number, even where C gives an unsigned one, as for -2147483648.
bool has_leading_minus(const ast::Expression& expression);

}  // namespace vcop::kernelc
