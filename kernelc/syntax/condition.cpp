#include "kernelc/syntax/condition.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/words.hpp"
#include "isa/operators.hpp"
#include "kernelc/syntax/parse_expression.hpp"

namespace vcop::kernelc {
namespace {

struct ConditionValue {
  std::uint64_t bits = 0;
  bool is_unsigned = false;
};

/// In an operand that C does not evaluate, only the type matters, so `is_live` is false and nothing fails.
class ConditionEvaluator {
 public:
  ConditionValue evaluate(const ast::Expression& e, bool is_live) const {
    using enum ast::Expression::Kind;
    if (e.kind == Number) return literal(e);
    if (e.kind != Unary && e.kind != Binary && e.kind != Conditional) refuse(e);
    const ConditionValue a = evaluate(e[0], is_live);
    if (e.kind == Conditional) {
      const ConditionValue then = evaluate(e[1], is_live && a.bits != 0);
      const ConditionValue otherwise = evaluate(e[2], is_live && a.bits == 0);
      return {(a.bits != 0 ? then : otherwise).bits, then.is_unsigned || otherwise.is_unsigned};
    }
    if (e.kind == Binary) {
      const bool is_decided = e.text == (a.bits == 0 ? "&&" : "||");
      return binary(e, a, evaluate(e[1], is_live && !is_decided), is_live);
    }
    if (e.text == "*") refuse(e);
    if (e.text == "!") return {a.bits == 0};
    return {e.text == "-" ? 0 - a.bits : e.text == "~" ? ~a.bits : a.bits, a.is_unsigned};
  }

 private:
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

  static ConditionValue literal(const ast::Expression& number) {
    const std::string_view text = number.text;
    const int radix = base::same_word(text.substr(0, 2), "0x") ? 16 : text.starts_with('0') ? 8 : 10;
    const char* const digits_end = text.data() + text.find_last_not_of("uUlL") + 1;
    std::uint64_t bits = 0;
    const auto [end, error] = std::from_chars(text.data() + (radix == 16 ? 2 : 0), digits_end, bits, radix);
    if (error != std::errc() || end != digits_end) refuse(number);
    return {bits, bits >= sign_bit || text.find_first_of("uU") != std::string_view::npos};
  }

  static ConditionValue binary(const ast::Expression& e, ConditionValue a, ConditionValue b, bool is_live) {
    using enum isa::Operator;
    const isa::Operator op =
        std::ranges::find(isa::binary_operators, e.text, &isa::BinaryOperator::symbol)->op;
    const bool is_unsigned = a.is_unsigned || b.is_unsigned;
    const auto as_signed = [op](std::uint64_t x, std::uint64_t y) {
      std::int64_t result = 0;
      // The one result that does not fit is the least number divided by -1, which wraps to itself.
      return isa::compute(op, static_cast<std::int64_t>(x), static_cast<std::int64_t>(y), result)
                 ? static_cast<std::uint64_t>(result)
                 : x;
    };
    switch (op) {
      case Add: return {a.bits + b.bits, is_unsigned};
      case Subtract: return {a.bits - b.bits, is_unsigned};
      case Multiply: return {a.bits * b.bits, is_unsigned};
      case BitAnd:
      case BitOr:
      case BitXor: return {as_signed(a.bits, b.bits), is_unsigned};
      case ShiftLeft: return {a.bits << b.bits % 64, a.is_unsigned};
      case ShiftRight:
        return {a.is_unsigned ? a.bits >> b.bits % 64 : as_signed(a.bits, b.bits % 64), a.is_unsigned};
      case Divide:
      case Remainder:
        if (b.bits == 0 && is_live) base::fail("preprocessor", e.span, "this condition divides by zero");
        if (b.bits == 0 || !is_unsigned) return {as_signed(a.bits, b.bits), is_unsigned};
        return {op == Divide ? a.bits / b.bits : a.bits % b.bits, true};
      case And:
      case Or: return {as_signed(a.bits, b.bits)};
      default: {
        // With their top bits flipped, unsigned numbers compare as signed ones do.
        const std::uint64_t flip = is_unsigned ? sign_bit : 0;
        return {as_signed(a.bits ^ flip, b.bits ^ flip)};
      }
    }
  }

  [[noreturn]] static void refuse(const ast::Expression& part) {
    base::fail("preprocessor", part.span, "this condition has {}, which is not a whole number of 64 bits",
               quote(part));
  }
};

}  // namespace

bool evaluate_condition(std::vector<Token> tokens, base::Span directive, const base::Source& source) {
  for (Token& token : tokens) {
    const bool is_letter = token.kind == Token::Kind::Character && token.text.size() == 3;
    if (token.kind == Token::Kind::Name || is_letter) {
      token = {Token::Kind::Number, std::to_string(is_letter ? token.text[1] : 0)};
    }
    token.span = directive;
  }
  tokens.push_back({Token::Kind::End, "", directive});
  TokenStream stream(tokens, source);
  ast::Expression condition;
  bool is_whole = false;
  try {
    condition = parse_expression(stream);
    is_whole = stream.at_end();
  } catch (const base::Error& error) {
    if (error.name == base::limit_error) throw;
  }
  if (!is_whole) {
    throw base::Error("preprocessor", directive, "this condition is not an expression of whole numbers",
                      {"a name that is no macro counts as 0; sizeof and casts cannot stand here"});
  }
  return ConditionEvaluator().evaluate(condition, true).bits != 0;
}

}  // namespace vcop::kernelc
