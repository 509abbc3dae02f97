#include "kernelc/syntax/ast.hpp"

#include <algorithm>
#include <span>

#include "base/words.hpp"
#include "isa/operators.hpp"

namespace vcop::kernelc::ast {
namespace {

using enum Expression::Kind;

constexpr int unary_precedence = 11;
constexpr int postfix_precedence = 12;

int precedence(const Expression& e) {
  if (e.kind == Conditional) return 0;
  if (e.kind == Binary) {
    return std::ranges::find(isa::binary_operators, e.text, &isa::BinaryOperator::symbol)->precedence;
  }
  return e.kind == Unary || e.kind == Cast ? unary_precedence : postfix_precedence;
}

class Printer {
 public:
  explicit Printer(std::string_view blank) : blank_(blank) {}

  /// `least` is the precedence below which the expression needs brackets.
  std::string print(const Expression& e, int least = 0) const {
    return precedence(e) < least ? "(" + bare(e) + ")" : bare(e);
  }

 private:
  std::string bare(const Expression& e) const {
    switch (e.kind) {
      case Unary: return e.text + print(e[0], postfix_precedence);
      case Binary: return print(e[0], precedence(e)) + spaced(e.text) + print(e[1], precedence(e) + 1);
      case Conditional: return print(e[0], 1) + spaced("?") + print(e[1]) + spaced(":") + print(e[2]);
      case Cast: return "(" + e.text + ")" + print(e[0], unary_precedence);
      case Sizeof: return "sizeof" + list(e.operands);
      case Index: return print(e[0], postfix_precedence) + "[" + print(e[1]) + "]";
      case Call:
      case Pair: return e.text + list(e.operands);
      case Method:
        return print(e[0], postfix_precedence) + "." + e.text + list(std::span(e.operands).subspan(1));
      case Number:
      case String:
      case Name: break;
    }
    return e.text;
  }

  std::string spaced(const std::string& symbol) const { return blank_ + symbol + blank_; }

  std::string list(std::span<const Expression> items) const {
    std::string text;
    for (const Expression& item : items) text += (text.empty() ? "" : "," + blank_) + print(item);
    return "(" + text + ")";
  }

  std::string blank_;
};

}  // namespace

std::string canonical_text(const Expression& expression) { return Printer("").print(expression); }

std::string quote(const Expression& expression) { return base::quote(Printer(" ").print(expression)); }

}  // namespace vcop::kernelc::ast
