#include "isa/print/formula_text.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "isa/print/column_fit.hpp"

namespace vcop::isa::print {
namespace {

class FormulaPrinter {
 public:
  FormulaPrinter(const Program& program, const TileBlock* block) : program_(program), block_(block) {}

  /// In parentheses unless it binds at least as tightly as `precedence`.
  std::string text(const Formula& formula, int precedence = 0) const {
    const Formula::Node* node = formula.node();
    if (node == nullptr) {
      const std::int64_t number = formula.evaluate({});
      return number == std::numeric_limits<std::int64_t>::min() ? fmt::format("~{}", ~number)
                                                                : std::to_string(number);
    }
    const std::span<const Formula> parts = node->operands;
    switch (node->kind) {
      case Formula::Node::Kind::Leaf: return leaf(*node);
      case Formula::Node::Kind::Within: return text(parts[0], precedence);
      case Formula::Node::Kind::Pick:
        return fmt::format("pick({}, {{{}}})", text(parts[0]), list(parts.subspan(1)));
      case Formula::Node::Kind::Choose:
        return fmt::format("({} ? {} : {})", text(parts[0]), text(parts[1]), text(parts[2]));
      case Formula::Node::Kind::Arithmetic: break;
    }
    return arithmetic(node->op, parts, precedence);
  }

 private:
  static constexpr int tightest = std::numeric_limits<int>::max();

  std::string list(std::span<const Formula> formulas) const {
    std::vector<std::string> items;
    for (const Formula& formula : formulas) items.push_back(text(formula));
    return joined(items);
  }

  std::string leaf(const Formula::Node& node) const {
    if (node.source == on_tile) return block_->counters[node.which].name;
    if (node.source == on_repeat) return "I0";
    if (node.source == on_core) return "CORE";
    if (node.source == on_frame) {
      return fmt::format("{}[{}]", program_.buffers[node.which].name, list(node.operands));
    }
    return fmt::format("peek({}, {})", name(static_cast<base::ElementType>(node.which)), list(node.operands));
  }

  std::string arithmetic(Operator op, std::span<const Formula> parts, int precedence) const {
    if (op == Operator::Negate) return "-" + text(parts[0], tightest);
    if (op == Operator::Not) return "!" + text(parts[0], tightest);
    if (op == Operator::Complement) return "~" + text(parts[0], tightest);
    if (op == Operator::Abs) return fmt::format("abs({})", text(parts[0]));
    if (op == Operator::Min) return fmt::format("min({})", list(parts));
    if (op == Operator::Max) return fmt::format("max({})", list(parts));
    if (op == Operator::CeilDiv) return fmt::format("ceildiv({})", list(parts));
    if (op == Operator::Align) return fmt::format("align({})", list(parts));
    if (op == Operator::SignExtend) return fmt::format("signed({})", list(parts));
    const BinaryOperator& row = *std::ranges::find(binary_operators, op, &BinaryOperator::op);
    const std::string bare = fmt::format("{} {} {}", text(parts[0], row.precedence), row.symbol,
                                         text(parts[1], row.precedence + 1));
    return row.precedence < precedence ? "(" + bare + ")" : bare;
  }

  const Program& program_;
  const TileBlock* block_;
};

}  // namespace

std::string expression_text(const Formula& formula, const Program& program, const TileBlock* block) {
  return FormulaPrinter(program, block).text(formula);
}

std::string to_text(const Assertion& assertion, const Program& program, const TileBlock* block) {
  std::string message;
  for (const char c : assertion.text[0]) {
    if (c == '"' || c == '\\') message += '\\';
    message += c == '\n' || c == '\r' ? ' ' : c;
  }
  return fmt::format(".assert {}, \"{}\"", expression_text(assertion.holds, program, block), message);
}

}  // namespace vcop::isa::print
