#include "asm/binder.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "base/words.hpp"
#include "isa/program.hpp"

namespace vcop::assembler {
namespace {

struct Function {
  enum class Kind : std::uint8_t { Arithmetic, Pick, Pitch, Sizeof };

  std::string_view form;  ///< its first word is the name
  Kind kind;
  std::size_t fewest_arguments;
  std::size_t most_arguments;
  isa::Operator op{};

  std::string_view name() const { return base::first_word(form); }
};

constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

constexpr auto functions = std::to_array<Function>({
    {"abs(a)", Function::Kind::Arithmetic, 1, 1, isa::Operator::Abs},
    {"align(a, n)", Function::Kind::Arithmetic, 2, 2, isa::Operator::Align},
    {"ceildiv(a, b)", Function::Kind::Arithmetic, 2, 2, isa::Operator::CeilDiv},
    {"max(a, b, ...)", Function::Kind::Arithmetic, 2, any_number, isa::Operator::Max},
    {"min(a, b, ...)", Function::Kind::Arithmetic, 2, any_number, isa::Operator::Min},
    {"pick(index, {a, b, ...})", Function::Kind::Pick, 2, 2},
    {"pitch(buffer), or pitch(buffer, axis)", Function::Kind::Pitch, 1, 2},
    {"signed(a, bits)", Function::Kind::Arithmetic, 2, 2, isa::Operator::SignExtend},
    {"sizeof(buffer)", Function::Kind::Sizeof, 1, 1},
});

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
  for (const Function& function : functions) others.emplace_back(function.name());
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
      functions, [&](const Function& known) { return base::same_word(known.name(), node.children[0].text); });
  if (called == functions.end()) return other_call(node);

  const auto arguments = std::span(node.children).subspan(1);
  const auto reject_form = [&] {
    base::fail("operand", span(node), "{} is written {}", called->name(), called->form);
  };
  if (arguments.size() < called->fewest_arguments || arguments.size() > called->most_arguments) reject_form();
  switch (called->kind) {
    case Function::Kind::Pick: {
      const isa::Formula index = value(arguments[0]);
      std::vector<isa::Formula> items = list(arguments[1]);
      if (items.empty()) reject_form();
      return isa::Formula::pick(index, std::move(items), span(arguments[0]));
    }
    case Function::Kind::Pitch: return pitch(arguments);
    case Function::Kind::Sizeof: return buffer(arguments[0]).bytes();
    case Function::Kind::Arithmetic: break;
  }
  isa::Formula result = value(arguments[0]);
  if (called->op == isa::Operator::Abs) return isa::Formula::apply(called->op, result, {}, span(node));
  for (const Node& next : arguments.subspan(1)) {
    result = isa::Formula::apply(called->op, result, value(next), span(node));
  }
  return result;
}

std::vector<isa::Formula> Binder::list(const Node& node) {
  if (node.kind != Node::Kind::List) return named_list(node);
  std::vector<isa::Formula> items;
  items.reserve(node.children.size() + 1);
  for (const Node& item : node.children) items.push_back(value(item));
  return items;
}

/// The bytes from one element to the next along an axis; with no axis, the bytes of the last dimension.
isa::Formula Binder::pitch(std::span<const Node> arguments) {
  const isa::Buffer& named = buffer(arguments[0]);
  if (arguments.size() == 1) return named.pitch();
  std::vector<isa::Formula> pitches(named.shape.size());
  std::int64_t bytes = size_of(named.type);
  for (std::size_t axis = pitches.size(); axis-- > 0;) {
    pitches[axis] = bytes;
    if (axis > 0) bytes = std::min(bytes, isa::max_frame_bytes) * named.shape[axis];
  }
  const base::Span at = span(arguments[1]);
  const isa::Formula axis = value(arguments[1]).within({0, std::ssize(pitches) - 1}, "the axis", at);
  return isa::Formula::pick(axis, std::move(pitches), at);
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
