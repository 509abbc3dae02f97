// Recursive descent, with precedence climbing for the binary operators.

#include "kernelc/syntax/parse_expression.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "isa/operators.hpp"
#include "kernelc/syntax/limits.hpp"

namespace vcop::kernelc {
namespace {

using ast::Expression;

class ExpressionParser {
 public:
  explicit ExpressionParser(TokenStream& tokens) : tokens_(tokens) {}

  // expression = binary ("?" expression ":" expression)?
  Expression expression() {
    const std::size_t start = tokens_.position();
    Expression condition = binary(1);
    if (!tokens_.accept("?")) return condition;
    const TokenStream::Nesting nesting(tokens_);
    Expression then = expression();
    tokens_.expect(":", "after the first choice of '?'");
    return node(Conditional, "", start, std::move(condition), std::move(then), expression());
  }

 private:
  using enum Expression::Kind;

  // binary = unary (binary-operator unary)*
  Expression binary(int least_precedence) {
    const std::size_t start = tokens_.position();
    Expression left = unary();
    while (tokens_.peek().kind == Token::Kind::Punctuator) {
      const auto* op =
          std::ranges::find(isa::binary_operators, tokens_.peek().text, &isa::BinaryOperator::symbol);
      if (op == isa::binary_operators.end() || op->precedence < least_precedence) break;
      tokens_.take();
      Expression right = binary(op->precedence + 1);
      left = node(Binary, std::string(op->symbol), start, std::move(left), std::move(right));
    }
    return left;
  }

  // unary = ("+" | "-" | "~" | "!" | "*") unary
  //       | "sizeof" unary
  //       | "(" ("int" | "unsigned") ")" unary
  //       | postfix
  Expression unary() {
    const TokenStream::Nesting nesting(tokens_);
    const std::size_t start = tokens_.position();
    const Token& first = tokens_.peek();
    if (first.kind == Token::Kind::Punctuator && first.text.size() == 1 &&
        first.text.find_first_of("+-~!*") == 0) {
      tokens_.take();
      return node(Unary, first.text, start, unary());
    }
    if (tokens_.at("&")) base::fail("syntax", first.span, "Kernel-C cannot take an address with '&'");
    if (tokens_.accept("sizeof")) {
      if (tokens_.at("(") && is_type_word(tokens_.peek(1).text)) {
        throw base::Error("syntax", tokens_.peek(1).span,
                          fmt::format("sizeof does not take '{}'", tokens_.peek(1).text),
                          {"give it an expression, as in sizeof(*p), or a name such as int32_t"});
      }
      return node(Sizeof, "", start, unary());
    }
    if (!at_cast()) return postfix();
    const Token& type = tokens_.peek(1);
    if ((type.text != "int" && type.text != "unsigned") || !tokens_.at(")", 2)) {
      throw base::Error("syntax", type.span, "the only casts are (int) and (unsigned), spelled so",
                        {"to narrow a value, mask it, or give the parameter the narrow type"});
    }
    tokens_.rewind(start + 3);
    return node(Cast, type.text, start, unary());
  }

  /// A name in brackets is taken for a type if an operand follows it.
  bool at_cast() const {
    if (!tokens_.at("(") || tokens_.peek(1).kind != Token::Kind::Name) return false;
    const std::string& word = tokens_.peek(1).text;
    if (is_type_word(word) || word.starts_with("__vptr_")) return true;
    return word.ends_with("_t") && tokens_.at(")", 2) &&
           (tokens_.at_identifier(3) || tokens_.peek(3).kind == Token::Kind::Number || tokens_.at("(", 3));
  }

  // postfix = primary ("[" expression "]" | "." name arguments)*
  Expression postfix() {
    const std::size_t start = tokens_.position();
    Expression result = primary();
    while (tokens_.peek().kind == Token::Kind::Punctuator) {
      const Token& next = tokens_.peek();
      if (tokens_.accept("[")) {
        Expression index = expression();
        tokens_.expect("]", "to close the '['");
        result = node(Index, "", start, std::move(result), std::move(index));
      } else if (tokens_.at(".") && tokens_.at("(", 2)) {
        tokens_.take();
        std::string name = tokens_.expect_identifier("a method's name").text;
        std::vector<Expression> operands = arguments();
        operands.insert(operands.begin(), std::move(result));
        result = node_of(Method, std::move(name), start, std::move(operands));
      } else if (tokens_.at(".") || tokens_.at("->")) {
        throw base::Error("syntax", next.span, "a kernel cannot read a member of a structure",
                          {"pass the member as a parameter of its own; a method needs its '()'"});
      } else if (tokens_.at("++") || tokens_.at("--")) {
        base::fail("syntax", next.span,
                   "'{}' stands only in the head of a loop, since a kernel has no scalar variables",
                   next.text);
      } else {
        break;
      }
    }
    return result;
  }

  // primary = number | string+ | name arguments? | "(" expression ("," expression)? ")"
  Expression primary() {
    const std::size_t start = tokens_.position();
    const Token& token = tokens_.peek();
    if (token.kind == Token::Kind::Number) return node(Number, tokens_.take().text, start);
    if (token.kind == Token::Kind::String) {
      while (tokens_.peek().kind == Token::Kind::String) tokens_.take();
      return node(String, token.text, start);
    }
    if (token.kind == Token::Kind::Character) {
      base::fail("syntax", token.span, "Kernel-C has no character literals; write the number");
    }
    if (tokens_.at_identifier()) {
      tokens_.take();
      return tokens_.at("(") ? node_of(Call, token.text, start, arguments()) : node(Name, token.text, start);
    }
    if (!tokens_.accept("(")) tokens_.fail_expecting("an expression");
    Expression first = expression();
    if (tokens_.accept(",")) {
      Expression second = expression();
      tokens_.expect(")", "after the two vectors of a pair");
      return node(Pair, "", start, std::move(first), std::move(second));
    }
    tokens_.expect(")", "to close the '('");
    first.is_parenthesized = true;
    return first;
  }

  // arguments = "(" (expression ("," expression)*)? ")"
  std::vector<Expression> arguments() {
    std::vector<Expression> result;
    tokens_.take();
    if (tokens_.accept(")")) return result;
    do {
      result.push_back(expression());
    } while (tokens_.accept(","));
    tokens_.expect(")", "after the arguments");
    return result;
  }

  template <class... Operands>
  Expression node(Expression::Kind kind, std::string text, std::size_t start, Operands... operands) const {
    std::vector<Expression> list;
    list.reserve(sizeof...(operands));
    (list.push_back(std::move(operands)), ...);
    return node_of(kind, std::move(text), start, std::move(list));
  }

  Expression node_of(Expression::Kind kind, std::string text, std::size_t start,
                     std::vector<Expression> operands) const {
    Expression result{.kind = kind,
                      .span = tokens_.span_since(start),
                      .text = std::move(text),
                      .operands = std::move(operands)};
    for (const Expression& operand : result.operands) {
      result.depth = std::max(result.depth, static_cast<std::int16_t>(operand.depth + 1));
    }
    if (result.depth > max_nesting) {
      base::fail(base::limit_error, result.span, "this expression is more than {} operators deep",
                 max_nesting);
    }
    return result;
  }

  TokenStream& tokens_;
};

}  // namespace

ast::Expression parse_expression(TokenStream& tokens) { return ExpressionParser(tokens).expression(); }

}  // namespace vcop::kernelc
