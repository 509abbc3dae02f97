#include "debugger/core/expression.hpp"

#include <algorithm>
#include <functional>

#include "base/words.hpp"
#include "debugger/core/error.hpp"
#include "debugger/core/expression_binder.hpp"

namespace vcop::debugger {
namespace {

class Evaluator {
 public:
  explicit Evaluator(const StateView& view) : view_(view) {}

  /// One element of the value. A number has the same value for every element.
  std::int64_t value(const BoundExpression& bound, std::int64_t element) const {
    using enum BoundExpression::Kind;
    if (bound.shape.empty()) element = 0;
    switch (bound.kind) {
      case Arithmetic: return calculate(bound, element);
      case Vector: return view_.machine().vectors[bound.number][element];
      case Generator: return view_.run().agens[bound.number];
      case Counter: return view_.run().counters[bound.number];
      case Parameter: return view_.run().parameters.values[bound.number];
      case Buffer: return view_.machine().element(view_.program(), isa::BufferId(bound.number), element);
      case Repeat: return view_.run().repeat;
      case TileCounter: return tile_counter(bound.text);
      case Cycles: return view_.cycles();
      case List:
        return value(bound.operands[element / bound.operands[0].count], element % bound.operands[0].count);
      case Index: return value(bound.operands[0], first_of(bound) + element);
      case Any:
      case All:
      case Sum: break;
    }
    return reduce(bound);
  }

  std::optional<Lvalue> lvalue(const BoundExpression& bound) const {
    const int number = static_cast<int>(bound.number);
    switch (bound.kind) {
      case BoundExpression::Kind::Vector: return Lvalue{Lvalue::Kind::Vector, number, {}, 0, bound.count};
      case BoundExpression::Kind::Generator: return Lvalue{Lvalue::Kind::Generator, number};
      case BoundExpression::Kind::Counter: return Lvalue{Lvalue::Kind::Counter, number};
      case BoundExpression::Kind::Parameter: return Lvalue{Lvalue::Kind::Parameter, number};
      case BoundExpression::Kind::Buffer:
        return Lvalue{Lvalue::Kind::Elements, 0, isa::BufferId(number), 0, bound.count};
      case BoundExpression::Kind::Index: break;
      default: return std::nullopt;
    }
    std::optional<Lvalue> part = lvalue(bound.operands[0]);
    if (part) {
      part->first += first_of(bound);
      part->count = bound.count;
    }
    return part;
  }

 private:
  std::int64_t tile_counter(const std::string& name) const {
    const emu::Tile tile = view_.position().tile();
    for (std::size_t n = 0; tile.block != nullptr && n < tile.block->counters.size(); ++n) {
      if (tile.block->counters[n].name == name) return tile.block->counters_at(tile.number)[n];
    }
    fail("{} counts tiles, and has no value outside its .tiles block", name);
  }

  /// The flat index at which the indexed part starts.
  std::int64_t first_of(const BoundExpression& indexed) const {
    const base::Shape& shape = indexed.operands[0].shape;
    std::int64_t flat = 0;
    for (std::size_t n = 0; n + 1 < indexed.operands.size(); ++n) {
      const std::int64_t index = value(indexed.operands[n + 1], 0);
      if (index < 0 || index >= shape[n]) {
        fail("{} has the shape {}, so the index {} must be 0 to {}", indexed.text, base::format_shape(shape),
             index, shape[n] - 1);
      }
      flat = flat * shape[n] + index;
    }
    return flat * indexed.count;
  }

  std::int64_t calculate(const BoundExpression& bound, std::int64_t element) const {
    const auto read = [&](const isa::Reference& leaf) { return value(bound.operands[leaf.which], element); };
    return bound.formula.evaluate({.read = std::cref(read)});
  }

  std::int64_t reduce(const BoundExpression& bound) const {
    const BoundExpression& array = bound.operands[0];
    std::int64_t total = 0;
    for (std::int64_t k = 0; k < array.count; ++k) {
      const std::int64_t item = value(array, k);
      if (!isa::compute(isa::Operator::Add, total,
                        bound.kind == BoundExpression::Kind::Sum ? item : item != 0, total)) {
        fail("the result does not fit 64 bits");
      }
    }
    return bound.kind == BoundExpression::Kind::Sum   ? total
           : bound.kind == BoundExpression::Kind::Any ? total != 0
                                                      : total == array.count;
  }

  const StateView& view_;
};

bool has_loop_counter(const BoundExpression& bound) {
  return bound.kind == BoundExpression::Kind::Counter ||
         std::ranges::any_of(bound.operands, has_loop_counter);
}

}  // namespace

Expression::Expression(std::string_view text, const Scope& scope) : text_(base::trimmed(text)) {
  // gdb writes a register as $name.
  std::string plain = text_;
  std::erase(plain, '$');
  root_ = std::make_shared<const BoundExpression>(bind_expression(plain, scope));
  reads_loop_counter_ = has_loop_counter(*root_);
}

const base::Shape& Expression::shape() const { return root_->shape; }

std::int64_t Expression::count() const { return root_->count; }

std::int64_t Expression::evaluate(const StateView& view, std::int64_t element) const {
  return Evaluator(view).value(*root_, element);
}

std::vector<std::int64_t> Expression::values(const StateView& view, std::int64_t most) const {
  std::vector<std::int64_t> all(std::min(count(), most));
  for (std::int64_t k = 0; k < std::ssize(all); ++k) all[k] = evaluate(view, k);
  return all;
}

std::optional<Lvalue> Expression::lvalue(const StateView& view) const {
  return Evaluator(view).lvalue(*root_);
}

const Expression& Expression::scalar(std::string_view what) const {
  if (shape().empty()) return *this;
  fail("{} must be one number, but {} has {}; pick one with an index, or use any() or all()", what,
       base::quote(text_), base::counted(count(), "element"));
}

}  // namespace vcop::debugger
