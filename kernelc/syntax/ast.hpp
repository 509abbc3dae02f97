// The syntax tree. The parser knows no names, so it reads any of C's expressions, and lowering decides which
// of them are scalars, addresses or instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/source.hpp"

namespace vcop::kernelc::ast {

struct Expression {
  enum class Kind : std::uint8_t {
    Number,       ///< `text`
    String,       ///< `text`
    Name,         ///< `text`
    Unary,        ///< `text a`
    Binary,       ///< `a text b`
    Conditional,  ///< `a ? b : c`
    Cast,         ///< `(text) a`
    Sizeof,       ///< `sizeof a`
    Index,        ///< `a[b]`
    Call,         ///< `text(a, ...)`
    Method,       ///< `a.text(b, ...)`
    Pair,         ///< `(a, b)`
  };

  Kind kind = Kind::Name;
  bool is_parenthesized = false;
  std::int16_t depth = 1;
  base::Span span{};
  std::string text{};
  std::vector<Expression> operands{};

  bool is(Kind wanted, std::string_view word) const { return kind == wanted && text == word; }
  const Expression& operator[](std::size_t n) const { return operands[n]; }
};

/// The expression with no blanks and only the brackets that it needs, so that equal trees have equal text.
std::string canonical_text(const Expression& expression);
/// The same with blanks, in quotes, for a message.
std::string quote(const Expression& expression);

struct Identifier {
  std::string text;
  base::Span span{};
};

struct Statement;
using Block = std::vector<Statement>;

/// One name of a `__vector` or `__agen` declaration. Its initializer follows as an Assignment.
struct Declaration {
  bool is_generator = false;
  Identifier name;
};

struct Assignment {
  Expression target;
  std::string op;  ///< "=", "+=" and so on
  Expression value;
};

/// A marker, or a method that works in place.
struct Evaluation {
  Expression expression;
};

struct For {
  Identifier counter;
  Expression trips;
  Block body;
};

struct Foreach {
  Identifier counter;
  Expression count;
  Expression most;
  Block body;
};

struct ConditionalAssignment {
  Expression condition;
  Assignment assignment;
};

struct ConditionalGoto {
  Expression condition;
  Identifier label;
};

struct Label {
  std::string name;
};

/// Stands for a statement whose syntax error has been reported.
struct Invalid {};

struct Statement {
  std::variant<Invalid, Declaration, Assignment, Evaluation, For, Foreach, ConditionalAssignment,
               ConditionalGoto, Label>
      form;
  base::Span span{};  ///< of a loop, only its head
};

struct Parameter {
  Identifier name;                ///< empty if it has none
  std::vector<std::string> type;  ///< its words, without qualifiers
  int stars = 0;
  std::vector<std::optional<Expression>> extents;  ///< one for each `[]`
  std::string declaration;                         ///< see isa::KernelParameter
};

struct Kernel {
  Identifier name;
  std::vector<Parameter> parameters;
  Block body;
};

}  // namespace vcop::kernelc::ast
