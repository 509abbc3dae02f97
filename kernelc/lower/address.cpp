#include "kernelc/lower/address.hpp"

#include <string_view>

namespace vcop::kernelc {
namespace {

SpelledScalar joined(const SpelledScalar& a, isa::Operator op, char symbol, const SpelledScalar& b) {
  return {apply(op, a.scalar, b.scalar).as_int(), fmt::format("({}{}{})", a.text, symbol, b.text)};
}

class AddressLowering {
 public:
  explicit AddressLowering(KernelContext& context) : context_(context), scope_(context.scope) {}

  // sum = term ("+" term)*
  void add_sum(const ast::Expression& sum, Address& address) {
    if (sum.is(Binary, "+") && has_counter(sum)) {
      add_sum(sum[0], address);
      add_sum(sum[1], address);
      return;
    }
    Term term;
    multiply(sum, term);
    if (term.counter == nullptr) {
      refuse(sum, fmt::format("every term of an address needs a counter, and {} has none", quote(sum)),
             "a constant offset belongs in the base, as in (p + 2)[g]");
    }
    const Symbol counter = *scope_.find(*term.counter);
    std::optional<SpelledScalar>& stride =
        counter.kind == Symbol::Kind::Counter ? address.strides[counter.index] : address.repeat_stride;
    const SpelledScalar added = term.stride.value_or(SpelledScalar{Scalar::of(1), "1"});
    stride = stride ? joined(*stride, isa::Operator::Add, '+', added) : added;
  }

 private:
  using enum ast::Expression::Kind;

  struct Term {
    const ast::Expression* counter = nullptr;
    std::optional<SpelledScalar> stride;
  };

  // term = factor ("*" factor)*, where just one factor is a counter
  void multiply(const ast::Expression& factor, Term& term) {
    if (factor.is(Binary, "*")) {
      multiply(factor[0], term);
      multiply(factor[1], term);
    } else if (is_counter(factor)) {
      if (term.counter != nullptr) {
        refuse(factor,
               fmt::format("a term has one counter, and this has both '{}' and '{}'", term.counter->text,
                           factor.text),
               "a stride cannot change while the loops run");
      }
      term.counter = &factor;
    } else {
      check_factor(factor);
      const std::string text = canonical_text(factor);
      const SpelledScalar next{context_.scalars.scalar(factor).as_int(),
                               factor.kind == Binary || factor.kind == Conditional ? "(" + text + ")" : text};
      term.stride = term.stride ? joined(*term.stride, isa::Operator::Multiply, '*', next) : next;
    }
  }

  void check_factor(const ast::Expression& factor) {
    if (scope_.is(factor, Symbol::Kind::Generator)) {
      refuse(factor, "an address cannot use another generator", "write its terms out again");
    }
    if (!scope_.mentions(factor, Symbol::Kind::Counter)) return;

    const std::string message = fmt::format(
        "an address is a sum of counters times strides, and {} is not such a term", quote(factor));
    if (factor.is(Binary, "+")) refuse(factor, message, "multiply the sum out, as in y * pitch * 2 + x * 2");
    if (factor.text == "-") {
      refuse(factor, message, "add a term with a negative stride, as in y * pitch + x * -16");
    }
    if (factor.is(Binary, "<<")) refuse(factor, message, "multiply instead, as in x * (1 << n)");
    refuse(factor, message, "put the stride in brackets of its own, as in x * (n / 2)");
  }

  bool is_counter(const ast::Expression& name) {
    return scope_.is(name, Symbol::Kind::Counter) || scope_.is(name, Symbol::Kind::RepeatCounter);
  }

  bool has_counter(const ast::Expression& expression) {
    return scope_.mentions(expression, Symbol::Kind::Counter) ||
           scope_.mentions(expression, Symbol::Kind::RepeatCounter);
  }

  [[noreturn]] static void refuse(const ast::Expression& where, const std::string& message,
                                  std::string_view fix) {
    throw base::Error("bad-address", where.span, message, {std::string(fix)});
  }

  KernelContext& context_;
  Scope& scope_;
};

}  // namespace

int Address::innermost_loop() const {
  int loop = isa::loop_count - 1;
  while (loop >= 0 && !strides[loop]) --loop;
  return loop;
}

Address lower_address(const ast::Expression& generator, const ast::Expression& value,
                      KernelContext& context) {
  Address address{.generator = {generator.text, generator.span},
                  .scope_level = context.scope.find(generator)->level};
  address.is_zero = value.kind == ast::Expression::Kind::Number && context.scalars.scalar(value).value.is(0);
  if (!address.is_zero) AddressLowering(context).add_sum(value, address);
  return address;
}

SpelledScalar increment(const Address& address, const Loops& loops, int loop) {
  SpelledScalar zero{Scalar::of(0), "0"};
  if (!loops[loop]) return zero;
  SpelledScalar result = address.strides[loop].value_or(zero);
  for (int inner = loop + 1; inner < isa::loop_count; ++inner) {
    if (!address.strides[inner]) continue;
    const SpelledScalar steps =
        joined(loops[inner]->trips, isa::Operator::Subtract, '-', {Scalar::of(1), "1"});
    result = joined(result, isa::Operator::Subtract, '-',
                    joined(*address.strides[inner], isa::Operator::Multiply, '*', steps));
  }
  return result;
}

}  // namespace vcop::kernelc
