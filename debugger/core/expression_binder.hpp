// What the names in an expression mean to the debugger, and the shapes that follow from them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/core/expression.hpp"
#include "isa/formula.hpp"

namespace vcop::debugger {

/// An expression with its names looked up and its shapes checked.
struct BoundExpression {
  // clang-format off
  enum class Kind : std::uint8_t {
    Arithmetic,  ///< `formula`, element by element; leaf n of it reads operand n
    Vector, Generator, Counter, Parameter, Buffer,  // `number` says which
    TileCounter, KernelCounter, KernelVector,       // `text` says which
    Repeat, Cycles, Core,
    List,
    Index,       ///< an array, and then the index or the start of the slice on each of its first axes
    Any, All, Sum,
  };
  // clang-format on

  Kind kind = Kind::Arithmetic;
  std::int64_t number = 0;
  isa::Formula formula{};
  std::string text{};  ///< of a name, or of what is indexed
  std::vector<BoundExpression> operands{};
  std::vector<std::int64_t> lengths{};  ///< of what an Index takes from each axis; 1 for a plain index
  base::Shape shape{};
  std::int64_t count = 1;  ///< of elements
  std::int64_t cost = 1;   ///< the operators that one element takes to evaluate
};

/// The value of a number in the scope's own view.
std::int64_t evaluate_now(const BoundExpression& bound, const Scope& scope);

/// Parses and binds with the assembler's grammar, operators and functions. Throws an Error.
BoundExpression bind_expression(std::string_view text, const Scope& scope);

}  // namespace vcop::debugger
