#include "debugger/core/expression.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "debugger/core/error.hpp"
#include "debugger/core/expression_binder.hpp"
#include "io/array.hpp"

namespace vcop::debugger {
namespace {

std::int64_t calculate(isa::Operator op, std::int64_t a, std::int64_t b) {
  using enum isa::Operator;
  std::int64_t result = 0;
  if (isa::compute(op, a, b, result)) return result;
  if (b == 0 && (op == Divide || op == Remainder || op == CeilDiv)) fail("this divides {} by zero", a);
  if (b <= 0 && op == Align) fail("the alignment is {}, but must be at least 1", b);
  if ((b < 0 || b > 63) && (op == ShiftLeft || op == ShiftRight)) {
    fail("the shift is {}, but must be 0 to 63", b);
  }
  fail("the result does not fit 64 bits");
}

class Evaluator {
 public:
  explicit Evaluator(const Scene& scene) : scene_(scene) {}

  /// A number serves for every element.
  std::int64_t value(const Term& term, std::int64_t element) const {
    using enum Term::Kind;
    if (term.shape.empty()) element = 0;
    switch (term.kind) {
      case Number: return term.number;
      case Vector: return scene_.machine().vectors[term.number][element];
      case Generator: return scene_.run().agens[term.number];
      case Counter: return scene_.run().counters[term.number];
      case Parameter: return scene_.run().parameters.values[term.number];
      case Buffer: return scene_.machine().element(scene_.program(), isa::BufferId(term.number), element);
      case Repeat: return scene_.run().repeat;
      case TileCounter: return tile_counter(term.text);
      case Cycles: return scene_.cycles();
      case List:
        return value(term.operands[element / term.operands[0].count], element % term.operands[0].count);
      case Index: return value(term.operands[0], first_of(term) + element);
      case Operator: return operate(term, element);
      case Choice: return value(term.operands[value(term.operands[0], element) != 0 ? 1 : 2], element);
      default: return reduce(term);
    }
  }

  std::optional<Location> location(const Term& term) const {
    const int number = static_cast<int>(term.number);
    switch (term.kind) {
      case Term::Kind::Vector: return Location{Location::Kind::Vector, number, {}, 0, term.count};
      case Term::Kind::Generator: return Location{Location::Kind::Generator, number};
      case Term::Kind::Counter: return Location{Location::Kind::Counter, number};
      case Term::Kind::Parameter: return Location{Location::Kind::Parameter, number};
      case Term::Kind::Buffer:
        return Location{Location::Kind::Elements, 0, isa::BufferId(number), 0, term.count};
      case Term::Kind::Index: break;
      default: return std::nullopt;
    }
    std::optional<Location> part = location(term.operands[0]);
    if (part) {
      part->first += first_of(term);
      part->count = term.count;
    }
    return part;
  }

 private:
  std::int64_t tile_counter(const std::string& name) const {
    const emu::Tile tile = scene_.position().tile();
    for (std::size_t n = 0; tile.block != nullptr && n < tile.block->counters.size(); ++n) {
      if (tile.block->counters[n].name == name) return tile.block->counters_at(tile.number)[n];
    }
    fail("{} counts tiles, and has no value outside its .tiles block", name);
  }

  /// The flat index at which the indexed part starts.
  std::int64_t first_of(const Term& indexed) const {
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

  std::int64_t operate(const Term& term, std::int64_t element) const {
    const auto operand = [&](std::size_t n) { return value(term.operands[n], element); };
    const std::int64_t a = operand(0);
    switch (term.op) {
      case isa::Operator::And: return a != 0 && operand(1) != 0;
      case isa::Operator::Or: return a != 0 || operand(1) != 0;
      default: return calculate(term.op, a, term.operands.size() > 1 ? operand(1) : 0);
    }
  }

  std::int64_t reduce(const Term& term) const {
    const Term& array = term.operands[0];
    std::int64_t total = 0;
    for (std::int64_t k = 0; k < array.count; ++k) {
      const std::int64_t item = value(array, k);
      total = calculate(isa::Operator::Add, total, term.kind == Term::Kind::Sum ? item : item != 0);
    }
    return term.kind == Term::Kind::Sum   ? total
           : term.kind == Term::Kind::Any ? total != 0
                                          : total == array.count;
  }

  const Scene& scene_;
};

bool has_loop_counter(const Term& term) {
  return term.kind == Term::Kind::Counter || std::ranges::any_of(term.operands, has_loop_counter);
}

}  // namespace

Expression::Expression(std::string_view text, const Scope& scope) : text_(base::trimmed(text)) {
  // gdb writes a register as $name.
  std::string plain = text_;
  std::erase(plain, '$');
  root_ = std::make_shared<const Term>(parse_term(plain, scope));
  reads_loop_counter_ = has_loop_counter(*root_);
}

const base::Shape& Expression::shape() const { return root_->shape; }

std::int64_t Expression::count() const { return root_->count; }

std::int64_t Expression::evaluate(const Scene& scene, std::int64_t element) const {
  return Evaluator(scene).value(*root_, element);
}

std::vector<std::int64_t> Expression::values(const Scene& scene, std::int64_t most) const {
  std::vector<std::int64_t> all(std::min(count(), most));
  for (std::int64_t k = 0; k < std::ssize(all); ++k) all[k] = evaluate(scene, k);
  return all;
}

std::optional<Location> Expression::location(const Scene& scene) const {
  return Evaluator(scene).location(*root_);
}

const Expression& Expression::scalar(std::string_view what) const {
  if (shape().empty()) return *this;
  fail("{} must be one number, but {} has {}; pick one with an index, or use any() or all()", what,
       base::quote(text_), base::counted(count(), "element"));
}

}  // namespace vcop::debugger
