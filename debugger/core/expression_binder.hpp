#pragma once

// An expression with its names looked up and its shapes checked.

#include <cstdint>
#include <string>
#include <vector>

#include "debugger/core/expression.hpp"
#include "isa/operators.hpp"

namespace vcop::debugger {

struct Term {
  // clang-format off
  enum class Kind : std::uint8_t {
    Number, Vector, Generator, Counter, Parameter, Buffer,  // `number` says which
    Repeat, TileCounter, Cycles,
    List,
    Index,      ///< an array, and then its indices
    Operator,
    Choice,     ///< a ? b : c
    Any, All, Sum,
  };
  // clang-format on

  Kind kind = Kind::Number;
  std::int64_t number = 0;
  isa::Operator op{};
  std::string text{};  ///< of a name, or of what is indexed
  std::vector<Term> operands{};
  base::Shape shape{};
  std::int64_t count = 1;  ///< of elements
  std::int64_t cost = 1;   ///< the terms that one element takes to evaluate
};

/// With the assembler's grammar. Throws an Error.
Term parse_term(std::string_view text, const Scope& scope);

}  // namespace vcop::debugger
