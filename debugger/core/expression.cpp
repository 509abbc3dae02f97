#include "debugger/core/expression.hpp"

#include <algorithm>
#include <functional>

#include "base/words.hpp"
#include "debugger/core/error.hpp"
#include "debugger/core/expression_binder.hpp"

namespace vcop::debugger {
namespace {

constexpr std::int64_t visits_between_polls = 64 * 1024;

class Evaluator {
 public:
  Evaluator(const StateView& view, const State::Poll& poll, std::int64_t& visits)
      : view_(view), poll_(poll), visits_(visits) {}

  /// One element of the value. A number has the same value for every element.
  std::int64_t value(const BoundExpression& bound, std::int64_t element) const {
    using enum BoundExpression::Kind;
    if (++visits_ % visits_between_polls == 0 && poll_) poll_(view_.state());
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
      case KernelCounter: return kernel_counter(bound.text);
      case KernelVector: return kernel_vector(bound.text)[element];
      case Cycles: return view_.cycles();
      case Core: return view_.state().core();
      case List:
        return value(bound.operands[element / bound.operands[0].count], element % bound.operands[0].count);
      case Index: return value(bound.operands[0], index_in_array(bound, element));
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
      case BoundExpression::Kind::KernelCounter: {
        const int loop = find_counter(view_.run().command, bound.text).value_or(-1);
        return loop < 0 ? std::nullopt : std::optional(Lvalue{Lvalue::Kind::Counter, loop});
      }
      case BoundExpression::Kind::KernelVector: {
        const KernelVectors::Vector* vector = view_.state().kernel_vectors().find(bound.text);
        const int holder = vector == nullptr || vector->evicted_at ? -1 : vector->target.number;
        return Lvalue{Lvalue::Kind::Vector, holder, {}, 0, bound.count, {}, bound.text};
      }
      case BoundExpression::Kind::Index: break;
      default: return std::nullopt;
    }
    const std::optional<Lvalue> whole = lvalue(bound.operands[0]);
    if (!whole) return std::nullopt;
    const auto at = [&](std::int64_t element) { return whole->at(index_in_array(bound, element)); };
    Lvalue part{whole->kind, whole->number, whole->buffer, at(0), bound.count, {}, whole->vector_name};
    if (at(part.count - 1) == part.first + part.count - 1) return part;
    if (part.count > Expression::most_values) return std::nullopt;
    for (std::int64_t element = 0; element < part.count; ++element) part.indices.push_back(at(element));
    return part;
  }

  /// Appends the values that an expression reads, other than the elements of buffers.
  void add_other_inputs(const BoundExpression& bound, std::vector<std::int64_t>& inputs) const {
    using enum BoundExpression::Kind;
    for (const BoundExpression& operand : bound.operands) add_other_inputs(operand, inputs);
    if (bound.kind == TileCounter ||
        (bound.kind == Buffer && view_.program().buffers[bound.number].is_local())) {
      const State& state = view_.state();
      inputs.insert(inputs.end(), {static_cast<std::int64_t>(state.position().step), state.tile().index()});
    } else if (bound.kind != Buffer && bound.operands.empty() && has_value(bound)) {
      for (std::int64_t element = 0; element < bound.count; ++element) {
        inputs.push_back(value(bound, element));
      }
    }
  }

 private:
  bool has_value(const BoundExpression& leaf) const {
    if (leaf.kind == BoundExpression::Kind::KernelCounter) {
      return find_counter(view_.run().command, leaf.text).has_value();
    }
    return leaf.kind != BoundExpression::Kind::KernelVector ||
           view_.state().kernel_vectors().find(leaf.text) != nullptr;
  }

  std::int64_t kernel_counter(const std::string& name) const {
    const std::optional<int> loop = find_counter(view_.run().command, name);
    if (!loop) fail("{} counts a loop that the run is not in", name);
    return *loop < 0 ? view_.run().repeat : view_.run().counters[*loop];
  }

  const isa::Lanes& kernel_vector(const std::string& name) const {
    const KernelVectors::Vector& vector = view_.state().kernel_vector(name);
    return vector.evicted_at ? vector.last_value : view_.machine()[vector.target];
  }

  std::int64_t tile_counter(const std::string& name) const {
    const emu::Tile tile = view_.position().tile();
    for (std::size_t n = 0; tile.block != nullptr && n < tile.block->counters.size(); ++n) {
      if (tile.block->counters[n].name == name) return tile.block->counters_at(tile.number)[n];
    }
    fail("{} counts tiles, and has no value outside its .tiles block", name);
  }

  /// Where an element of an Index lies in the array that it indexes.
  std::int64_t index_in_array(const BoundExpression& indexed, std::int64_t element) const {
    const base::Shape& shape = indexed.operands[0].shape;
    std::int64_t flat = 0;
    std::int64_t inner = indexed.count;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t start =
          axis + 1 < indexed.operands.size() ? value(indexed.operands[axis + 1], 0) : 0;
      if (start < 0 || start > shape[axis] - indexed.lengths[axis]) {
        fail("{} has the shape {}, so the index {} must be 0 to {}", indexed.text, base::format_shape(shape),
             start, shape[axis] - indexed.lengths[axis]);
      }
      inner /= indexed.lengths[axis];
      flat = flat * shape[axis] + start + element / inner;
      element %= inner;
    }
    return flat;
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
  const State::Poll& poll_;
  std::int64_t& visits_;
};

template <class Visit>
void for_each_part(const BoundExpression& bound, const Visit& visit) {
  visit(bound);
  for (const BoundExpression& operand : bound.operands) for_each_part(operand, visit);
}

}  // namespace

std::int64_t evaluate_now(const BoundExpression& bound, const Scope& scope) {
  std::int64_t visits = 0;
  return Evaluator(scope.view, scope.poll, visits).value(bound, 0);
}

Expression::Expression(std::string_view text, const Scope& scope)
    : text_(base::trimmed(text)), poll_(scope.poll) {
  // gdb writes a register as $name.
  std::string plain = text_;
  std::erase(plain, '$');
  root_ = std::make_shared<const BoundExpression>(bind_expression(plain, scope));
  for_each_part(*root_, [&](const BoundExpression& part) {
    reads_loop_counter_ = reads_loop_counter_ || part.kind == BoundExpression::Kind::Counter ||
                          part.kind == BoundExpression::Kind::KernelCounter;
    if (part.kind == BoundExpression::Kind::Buffer) buffers_.push_back(isa::BufferId(part.number));
  });
}

const base::Shape& Expression::shape() const { return root_->shape; }

std::int64_t Expression::count() const { return root_->count; }

std::int64_t Expression::evaluate(const StateView& view, std::int64_t element) const {
  return Evaluator(view, poll_, visits_).value(*root_, element);
}

std::vector<std::int64_t> Expression::values(const StateView& view, std::int64_t most) const {
  std::vector<std::int64_t> all(std::min(count(), most));
  for (std::int64_t k = 0; k < std::ssize(all); ++k) all[k] = evaluate(view, k);
  return all;
}

std::optional<Lvalue> Expression::lvalue(const StateView& view) const {
  return Evaluator(view, poll_, visits_).lvalue(*root_);
}

std::vector<std::int64_t> Expression::other_inputs(const StateView& view) const {
  std::vector<std::int64_t> inputs;
  Evaluator(view, poll_, visits_).add_other_inputs(*root_, inputs);
  return inputs;
}

bool Expression::may_change(const State& state, const WrittenPlaces& written) const {
  const auto changes = [&](const BoundExpression& part) {
    using enum BoundExpression::Kind;
    // clang-format off
    switch (part.kind) {
      case Vector: return (written.registers() >> part.number & 1) != 0;
      case Buffer: return written.contains(bytes_of(state.program(), state.machine(), isa::BufferId(part.number)));
      case Generator: case Counter: case KernelCounter: case KernelVector: case Cycles: return true;
      case Arithmetic: case Parameter: case TileCounter: case Repeat: case Core: case List: case Index: case Any: case All:
      case Sum: break;
    }
    // clang-format on
    return false;
  };
  bool found = false;
  for_each_part(*root_, [&](const BoundExpression& part) { found = found || changes(part); });
  return found;
}

const Expression& Expression::scalar(std::string_view what) const {
  if (shape().empty()) return *this;
  fail("{} must be one number, but {} has {}; pick one with an index, or use any() or all()", what,
       base::quote(text_), base::counted(count(), "element"));
}

}  // namespace vcop::debugger
