#include "asm/binder.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "asm/characters.hpp"
#include "base/error.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

struct Function {
  std::string_view name;
  std::string_view form;
  std::size_t arguments;
  std::optional<isa::Operator> op;  ///< none for those that are not arithmetic
};

constexpr std::array<Function, 8> functions{{
    {"abs", "abs(a)", 1, isa::Operator::Abs},
    {"align", "align(a, n)", 2, isa::Operator::Align},
    {"ceildiv", "ceildiv(a, b)", 2, isa::Operator::CeilDiv},
    {"max", "max(a, b, ...)", 2, isa::Operator::Max},
    {"min", "min(a, b, ...)", 2, isa::Operator::Min},
    {"pick", "pick(index, {a, b, ...})", 2, std::nullopt},
    {"pitch", "pitch(buffer)", 1, std::nullopt},
    {"sizeof", "sizeof(buffer)", 1, std::nullopt},
}};

}  // namespace

isa::Formula Binder::value(const Node& node) {
  using enum Node::Kind;
  switch (node.kind) {
    case Number: return literal(node);
    case Prefix: return prefix(node);
    case Group: return value(node.children[0]);
    case Call: return call(node);
    case Conditional: return conditional(node);
    case Chain: {
      std::span<const Node> rest = node.children;
      return chain(rest, 1);
    }
    case Sequence:
      base::fail("syntax", span(node.children[1]), "expected ',' or an operator, but found {}",
                 base::quote(node.children[1].text));
    default: return operand(node);
  }
}

void Binder::reject_operand(const Node& node) const {
  base::fail("syntax", span(node), "expected an expression, but found {}", base::quote(node.text));
}

void Binder::reject_function(const Node& name, std::vector<std::string> others) const {
  for (const Function& function : functions) others.emplace_back(function.name);
  std::ranges::sort(others);
  throw base::Error{
      "unknown-function",
      span(name),
      fmt::format("{} is not a function{}", base::quote(name.text), base::suggestion(name.text, others)),
      {{"the functions are " + base::listed(others)}}};
}

isa::Formula Binder::literal(const Node& node) const {
  std::int64_t number = 0;
  const std::errc error = isa::read_literal(node.text, number);
  if (error == std::errc::invalid_argument) {
    base::fail("bad-number", span(node), "{} is not an integer; write one as 42, 0x2A or 0b101010",
               base::quote(node.text));
  }
  if (error != std::errc()) {
    base::fail("expression-overflow", span(node), "{} does not fit 64 bits", base::quote(node.text));
  }
  return number;
}

isa::Formula Binder::prefix(const Node& node) {
  isa::Formula argument = value(node.children[0]);
  const char symbol = node.text[0];
  if (symbol == '+') return argument;
  return isa::Formula::apply(symbol == '-'   ? isa::Operator::Negate
                             : symbol == '!' ? isa::Operator::Not
                                             : isa::Operator::Complement,
                             argument, {}, span(node));
}

isa::Formula Binder::conditional(const Node& node) {
  const isa::Formula condition = value(node.children[0]);
  const isa::Formula then = value(node.children[1]);
  return isa::Formula::choose(condition, then, value(node.children[2]), span(node));
}

/// Climbs the operators' precedence, and takes what it uses from the front of `rest`.
isa::Formula Binder::chain(std::span<const Node>& rest, int lowest) {
  isa::Formula left = value(rest[0]);
  rest = rest.subspan(1);
  while (!rest.empty()) {
    const Node& symbol = rest[0];
    const auto& found = *std::ranges::find(isa::binary_operators, symbol.text, &isa::BinaryOperator::symbol);
    if (found.precedence < lowest) break;
    rest = rest.subspan(1);
    left = isa::Formula::apply(found.op, left, chain(rest, found.precedence + 1), span(symbol));
  }
  return left;
}

isa::Formula Binder::call(const Node& node) {
  const auto* called = std::ranges::find_if(
      functions, [&](const Function& known) { return base::same_word(known.name, node.children[0].text); });
  if (called == functions.end()) return other_call(node);

  const auto arguments = std::span(node.children).subspan(1);
  const bool takes_more = called->op == isa::Operator::Min || called->op == isa::Operator::Max;
  if (arguments.size() < called->arguments || (arguments.size() > called->arguments && !takes_more) ||
      (called->name == "pick" && (arguments[1].kind != Node::Kind::List || arguments[1].children.empty()))) {
    base::fail("operand", span(node), "{} is written {}", called->name, called->form);
  }
  if (called->name == "pick") {
    const isa::Formula index = value(arguments[0]);
    std::vector<isa::Formula> items;
    items.reserve(arguments[1].children.size() + 1);
    for (const Node& item : arguments[1].children) items.push_back(value(item));
    return isa::Formula::pick(index, std::move(items), span(arguments[0]));
  }
  if (!called->op) {
    const isa::Buffer& named = buffer(arguments[0]);
    return called->name == "sizeof" ? named.bytes() : named.pitch();
  }
  isa::Formula result = value(arguments[0]);
  if (called->op == isa::Operator::Abs) return isa::Formula::apply(*called->op, result, {}, span(node));
  for (const Node& next : arguments.subspan(1)) {
    result = isa::Formula::apply(*called->op, result, value(next), span(node));
  }
  return result;
}

Node parse_expression(const Line& line) {
  check_characters(line);
  Tail tail = parse_tail(line, line.text());
  const base::Span whole = line.span(line.text());
  if (tail.assigned) base::fail("syntax", whole, "an expression cannot assign; '==' compares");
  if (tail.operands.empty()) base::fail("syntax", whole, "an expression is missing");
  if (tail.operands.size() > 1) {
    base::fail("syntax", whole, "expected one expression, but found {}; a list goes in braces",
               tail.operands.size());
  }
  return std::move(tail.operands[0]);
}

}  // namespace vcop::assembler
