#include "isa/formula.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/error.hpp"

namespace vcop::isa {
namespace {

/// Whether `&&` or `||` has no need of its second operand.
constexpr bool is_decided(Operator op, std::int64_t first) {
  return op == (first == 0 ? Operator::And : Operator::Or);
}

std::int64_t read_leaf(const Formula::Node& leaf, const Environment& environment) {
  if (leaf.source == on_tile) return environment.counters[leaf.which];
  if (leaf.source == on_repeat) return environment.repeat;
  if (leaf.source == on_element) return environment.element;
  if (leaf.source == on_core) return environment.core;
  std::array<std::int64_t, max_rank> subscripts{};
  for (std::size_t n = 0; n < leaf.operands.size(); ++n) {
    subscripts[n] = leaf.operands[n].evaluate(environment);
  }
  return environment.read(
      {leaf.source, leaf.which, std::span(subscripts).first(leaf.operands.size()), leaf.span});
}

[[noreturn]] void fail_to_compute(Operator op, std::int64_t a, std::int64_t b, base::Span span) {
  if (op == Operator::Align && b <= 0) {
    base::fail("range", span, "the alignment is {}, but must be at least 1", b);
  }
  if (op == Operator::ShiftLeft || op == Operator::ShiftRight) check_range(b, {0, 63}, "the shift", span);
  if (op == Operator::SignExtend) check_range(b, {1, 64}, "the number of bits", span);
  if (b == 0 && op != Operator::Negate && op != Operator::Abs) {
    base::fail("division-by-zero", span, "this divides {} by zero", a);
  }
  base::fail("expression-overflow", span, "the result does not fit 64 bits");
}

}  // namespace

void check_range(std::int64_t number, Range range, std::string_view what, base::Span span) {
  if (range.contains(number)) return;
  if (range.hi == std::numeric_limits<std::int64_t>::max()) {
    base::fail("range", span, "{} is {}, but must be at least {}", what, number, range.lo);
  }
  base::fail("range", span, "{} is {}, but must be {} to {}", what, number, range.lo, range.hi);
}

Formula Formula::make(Node node) {
  Formula result;
  std::int64_t total = 0;
  std::int64_t dearest = 0;
  node.dependencies = node.source;
  for (const Formula& operand : node.operands) {
    if (node.kind != Node::Kind::Leaf) result.inherit_buffer(operand);
    if (!operand.node_) continue;
    node.dependencies |= operand.node_->dependencies;
    node.depth = std::max(node.depth, operand.node_->depth + 1);
    node.size = std::min(node.size + operand.node_->size, max_formula_size + 1);
    total += operand.cost();
    dearest = std::max(dearest, operand.cost());
  }
  node.cost += node.kind == Node::Kind::Pick ? node.operands[0].cost() + dearest : total;
  // A front end's own operators have no span, and add only a few levels.
  if (node.span.line != 0 && (node.depth > max_formula_depth || node.cost > max_formula_cost)) {
    base::fail(base::limit_error, node.span,
               "with the constants that it uses, the expression is too long to work out");
  }
  result.node_ = std::make_shared<const Node>(std::move(node));
  return result;
}

Formula Formula::leaf(Dependencies source, std::int64_t which, std::vector<Formula> subscripts,
                      base::Span span) {
  return make({.operands = std::move(subscripts), .span = span, .source = source, .which = which});
}

Formula Formula::apply(Operator op, const Formula& a, const Formula& b, base::Span span) {
  if (a.is_number() && is_decided(op, a.number_)) return op == Operator::Or;
  Formula result;
  if (a.node_ || b.node_ || !compute(op, a.number_, b.number_, result.number_)) {
    return make({Node::Kind::Arithmetic, {a, b}, span, op});
  }
  result.inherit_buffer(a);
  result.inherit_buffer(b);
  return result;
}

Formula Formula::choose(const Formula& condition, const Formula& then, const Formula& otherwise,
                        base::Span span) {
  if (condition.is_number()) return condition.number_ != 0 ? then : otherwise;
  return make({Node::Kind::Choose, {condition, then, otherwise}, span});
}

Formula Formula::pick(const Formula& index, std::vector<Formula> items, base::Span span) {
  if (index.is_number() && index.number_ >= 0 && index.number_ < std::ssize(items)) {
    return items[index.number_];
  }
  items.insert(items.begin(), index);
  return make({Node::Kind::Pick, std::move(items), span});
}

std::optional<Formula> Formula::from(Node node) {
  const std::vector<Formula>& parts = node.operands;
  bool is_sound = false;
  switch (node.kind) {
    case Node::Kind::Leaf: is_sound = std::has_single_bit(node.source) && parts.size() <= max_rank; break;
    case Node::Kind::Arithmetic: is_sound = parts.size() == 2; break;
    case Node::Kind::Choose: is_sound = parts.size() == 3; break;
    case Node::Kind::Pick: is_sound = parts.size() >= 2; break;
    case Node::Kind::Within:
      is_sound = parts.size() == 3 && parts[1].is_number() && parts[2].is_number();
      break;
  }
  if (!is_sound) return std::nullopt;
  return make(std::move(node));
}

Formula Formula::within(Range range, std::string_view what, base::Span span) const {
  if (is_number() && range.contains(number_)) return *this;
  return make({Node::Kind::Within, {*this, range.lo, range.hi}, span, {}, std::string(what)});
}

Formula Formula::as(base::ElementType type) const {
  return is_signed(type) ? apply(Operator::SignExtend, *this, 8 * size_of(type)) : *this & max_of(type);
}

std::int64_t Formula::run(const Environment& environment) const {
  const Node& node = *node_;
  const auto operand = [&](std::size_t n) { return node.operands[n].evaluate(environment); };
  switch (node.kind) {
    case Node::Kind::Leaf: return read_leaf(node, environment);
    case Node::Kind::Choose: return operand(operand(0) != 0 ? 1 : 2);
    case Node::Kind::Pick: {
      const std::int64_t index = operand(0);
      check_range(index, {0, std::ssize(node.operands) - 2}, "the index", node.span);
      return operand(1 + index);
    }
    case Node::Kind::Within: {
      const std::int64_t value = operand(0);
      check_range(value, {operand(1), operand(2)}, node.what, node.span);
      return value;
    }
    case Node::Kind::Arithmetic: break;
  }
  const std::int64_t a = operand(0);
  const std::int64_t b = is_decided(node.op, a) ? 0 : operand(1);
  std::int64_t result = 0;
  if (!compute(node.op, a, b, result)) fail_to_compute(node.op, a, b, node.span);
  return result;
}

Formula Formula::substitute(Dependencies sources, const Substitution& replace) const {
  if (!depends_on(sources)) return *this;
  const Node& node = *node_;
  std::vector<Formula> parts;
  parts.reserve(node.operands.size());
  for (const Formula& operand : node.operands) parts.push_back(operand.substitute(sources, replace));
  switch (node.kind) {
    case Node::Kind::Arithmetic: return apply(node.op, parts[0], parts[1], node.span);
    case Node::Kind::Choose: return choose(parts[0], parts[1], parts[2], node.span);
    case Node::Kind::Pick: return pick(parts[0], {parts.begin() + 1, parts.end()}, node.span);
    case Node::Kind::Within:
      return parts[0].within({parts[1].number_, parts[2].number_}, node.what, node.span);
    case Node::Kind::Leaf: break;
  }
  const Formula kept = leaf(node.source, node.which, std::move(parts), node.span);
  return (node.source & sources) != 0 ? replace(*kept.node_).value_or(kept) : kept;
}

Dependencies Formula::dependencies() const { return node_ ? node_->dependencies : on_nothing; }

std::int64_t Formula::cost() const { return node_ ? node_->cost : 0; }

std::optional<BufferId> Formula::buffer() const {
  if (naming_ == Naming::None) return std::nullopt;
  return buffer_;
}

Formula Formula::naming(BufferId buffer) const {
  Formula result = *this;
  result.buffer_ = buffer;
  result.naming_ = Naming::Outright;
  return result;
}

Formula Formula::behind_constant() const {
  Formula result = *this;
  if (naming_ == Naming::Outright) result.naming_ = Naming::BehindConstant;
  return result;
}

Formula Formula::without_buffer() const {
  Formula result = *this;
  result.naming_ = Naming::None;
  return result;
}

void Formula::inherit_buffer(const Formula& operand) {
  if (naming_ == Naming::Outright || operand.naming_ == Naming::None || operand.naming_ == naming_) return;
  buffer_ = operand.buffer_;
  naming_ = operand.naming_;
}

bool Formula::operator==(const Formula& other) const {
  if (!node_ || !other.node_) return node_ == other.node_ && number_ == other.number_;
  return node_ == other.node_ || *node_ == *other.node_;
}

}  // namespace vcop::isa
