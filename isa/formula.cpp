#include "isa/formula.hpp"

#include <algorithm>
#include <limits>

#include "base/reporter.hpp"
#include "asm/limits.hpp"

namespace vcop::assembler {
namespace {

/// Whether `&&` or `||` has no need of its second operand.
constexpr bool is_decided(Op op, std::int64_t first) { return op == (first == 0 ? Op::And : Op::Or); }

std::int64_t read_leaf(Dependencies source, std::int64_t which, const Environment& environment) {
  switch (source) {
    case on_tile: return environment.counters[which];
    case on_repeat: return environment.repeat;
    case on_element: return environment.element;
    case on_scratch: return environment.program->buffers[which].base().encode();
    default: return (*environment.labels)[which];
  }
}

[[noreturn]] void fail_to_compute(Op op, std::int64_t a, std::int64_t b, isa::Span span) {
  if (op == Op::Align && b <= 0) fail("range", span, "the alignment is {}, but must be at least 1", b);
  if (op == Op::ShiftLeft || op == Op::ShiftRight) check_range(b, {0, 63}, "the shift", span);
  if (b == 0 && op != Op::Negate && op != Op::Abs) {
    fail("division-by-zero", span, "this divides {} by zero", a);
  }
  fail("expression-overflow", span, "the result does not fit 64 bits");
}

}  // namespace

void check_range(std::int64_t number, Range range, std::string_view what, isa::Span span) {
  if (range.contains(number)) return;
  if (range.hi == std::numeric_limits<std::int64_t>::max()) {
    fail("range", span, "{} is {}, but must be at least {}", what, number, range.lo);
  }
  fail("range", span, "{} is {}, but must be {} to {}", what, number, range.lo, range.hi);
}

struct Value::Formula {
  enum class Kind : std::uint8_t {
    Leaf,        ///< its operand says which counter, buffer or use of a label
    Arithmetic,  ///< `op`, on two operands
    Choose,
    Pick,    ///< the index, and then the items
    Within,  ///< a value, and its two bounds
  };

  Kind kind;
  std::vector<Value> operands;
  isa::Span span{};
  Op op{};
  std::string what{};
  Dependencies dependencies = on_nothing;
  int depth = 1;
  std::int64_t cost = 1;
};

Value Value::make(Formula formula) {
  Value result;
  std::int64_t total = 0;
  std::int64_t dearest = 0;
  for (const Value& operand : formula.operands) {
    result.inherit_buffer(operand);
    if (!operand.formula_) continue;
    formula.dependencies |= operand.formula_->dependencies;
    formula.depth = std::max(formula.depth, operand.formula_->depth + 1);
    total += operand.cost();
    dearest = std::max(dearest, operand.cost());
  }
  formula.cost += formula.kind == Formula::Kind::Pick ? formula.operands[0].cost() + dearest : total;
  // The assembler's own formulas have no span, and add only a few levels.
  if (formula.span.line != 0 && (formula.depth > max_formula_depth || formula.cost > max_formula_cost)) {
    fail(limit_error, formula.span,
         "with the constants that it uses, the expression is too long to work out");
  }
  result.formula_ = std::make_shared<const Formula>(std::move(formula));
  return result;
}

Value Value::leaf(Dependencies source, std::size_t which) {
  return make(
      {.kind = Formula::Kind::Leaf, .operands = {static_cast<std::int64_t>(which)}, .dependencies = source});
}

Value Value::apply(Op op, const Value& a, const Value& b, isa::Span span) {
  if (a.is_number() && is_decided(op, a.number_)) return op == Op::Or;
  Value result;
  if (a.formula_ || b.formula_ || !compute(op, a.number_, b.number_, result.number_)) {
    return make({Formula::Kind::Arithmetic, {a, b}, span, op});
  }
  result.inherit_buffer(a);
  result.inherit_buffer(b);
  return result;
}

Value Value::choose(const Value& condition, const Value& then, const Value& otherwise, isa::Span span) {
  if (condition.is_number()) return condition.number_ != 0 ? then : otherwise;
  return make({Formula::Kind::Choose, {condition, then, otherwise}, span});
}

Value Value::pick(const Value& index, std::vector<Value> items, isa::Span span) {
  Value checked = index.within({0, std::ssize(items) - 1}, "the index", span);
  if (checked.is_number()) return items[checked.number_];
  items.insert(items.begin(), std::move(checked));
  return make({Formula::Kind::Pick, std::move(items), span});
}

Value Value::within(Range range, std::string_view what, isa::Span span) const {
  if (is_number() && range.contains(number_)) return *this;
  return make({Formula::Kind::Within, {*this, range.lo, range.hi}, span, {}, std::string(what)});
}

std::int64_t Value::run(const Environment& environment) const {
  const Formula& formula = *formula_;
  const auto operand = [&](std::size_t n) { return formula.operands[n].evaluate(environment); };
  const std::int64_t a = operand(0);
  switch (formula.kind) {
    case Formula::Kind::Leaf: return read_leaf(formula.dependencies, a, environment);
    case Formula::Kind::Choose: return operand(a != 0 ? 1 : 2);
    case Formula::Kind::Pick: return operand(1 + a);
    case Formula::Kind::Within:
      check_range(a, {operand(1), operand(2)}, formula.what, formula.span);
      return a;
    case Formula::Kind::Arithmetic: break;
  }
  const std::int64_t b = is_decided(formula.op, a) ? 0 : operand(1);
  std::int64_t result = 0;
  if (!compute(formula.op, a, b, result)) fail_to_compute(formula.op, a, b, formula.span);
  return result;
}

Dependencies Value::dependencies() const { return formula_ ? formula_->dependencies : on_nothing; }

std::int64_t Value::cost() const { return formula_ ? formula_->cost : 0; }

std::optional<isa::BufferId> Value::buffer() const {
  if (naming_ == Naming::None) return std::nullopt;
  return buffer_;
}

Value Value::naming(isa::BufferId buffer) const {
  Value result = *this;
  result.buffer_ = buffer;
  result.naming_ = Naming::Outright;
  return result;
}

Value Value::behind_constant() const {
  Value result = *this;
  result.naming_ = std::min(naming_, Naming::BehindConstant);
  return result;
}

void Value::inherit_buffer(const Value& operand) {
  if (operand.naming_ <= naming_) return;
  buffer_ = operand.buffer_;
  naming_ = operand.naming_;
}

}  // namespace vcop::assembler
