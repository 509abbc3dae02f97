#include "kernelc/lower/scalar_lowering.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "base/words.hpp"

namespace vcop::kernelc {
namespace {

using ast::Expression;
using isa::Formula;
using isa::Operator;
using Form = Expression::Kind;

constexpr int pointer_size = 4;

int digit_value(char c) {
  if (base::is_digit(c)) return c - '0';
  const char lower = static_cast<char>(c | ' ');
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

[[noreturn]] void fail_on_access(const Expression& where) {
  throw base::Error(
      "operand", where.span, "an access is never part of a larger expression",
      {"load with 'v = base[g];', store with 'base[g] = v;', and put any offset into the base"});
}

}  // namespace

bool has_leading_minus(const Expression& expression) {
  return expression.kind == Form::Binary ? has_leading_minus(expression[0]) : expression.is(Form::Unary, "-");
}

void ScalarLowering::declare(const ast::Parameter& parameter) {
  const auto index = static_cast<std::uint32_t>(parameters_.size());
  parameters_.push_back(classify(parameter));
  scope_.declare(parameter.name, Symbol::Kind::Parameter, index);
  if (parameters_[index].declared.kind == isa::KernelParameter::Kind::Opaque) return;
  std::vector<Scalar> lengths;
  for (std::size_t n = 1; n < parameter.extents.size(); ++n) {
    if (!parameter.extents[n]) {
      base::fail("syntax", parameter.name.span, "only the first [] of a list may be empty");
    }
    lengths.push_back(scalar(*parameter.extents[n]));
  }
  parameters_[index].row_lengths = std::move(lengths);
}

Scalar ScalarLowering::scalar(const Expression& expression) {
  Scalar result = number_of(value(expression), expression);
  // A formula of nothing that is still no number has failed, and evaluating it says why.
  if (is_evaluated_.is(1) && result.value.dependencies() == isa::on_nothing) result.value = result.number();
  return result;
}

std::int64_t ScalarLowering::constant(const Expression& expression, std::string_view what) {
  const Scalar result = scalar(expression);
  if (result.is_constant()) return result.number();
  throw base::Error("not-constant", expression.span,
                    fmt::format("{} must be a constant, and {} is not one", what, quote(expression)),
                    {"a constant is made of literals, VCOP_SIMD_WIDTH and sizeof; a macro can name it"});
}

VectorPointer ScalarLowering::vector_pointer(const Expression& expression) {
  const Value found = value(expression);
  if (const auto* pointer = std::get_if<VectorPointer>(&found)) {
    if (!pointer->offset.depends_on(isa::on_memory)) return *pointer;
    throw base::Error("operand", expression.span,
                      "a base cannot be mixed with what a vector pointer points to",
                      {"pass the offset as a scalar"});
  }
  const auto* list = std::get_if<List>(&found);
  const bool lists_pointers =
      list != nullptr && parameters_[list->parameter].declared.kind == isa::KernelParameter::Kind::Pointer;
  throw base::Error("operand", expression.span,
                    fmt::format("only a vector pointer can be a base, and {} is not one", quote(expression)),
                    {lists_pointers ? "choose one from the list, as in list[0][g]"
                                    : "declare the parameter with a __vptr type, such as __vptr_int16"});
}

std::vector<Scalar> ScalarLowering::elements(const Expression& list, int count) {
  const Value first = value(list);
  if (!std::holds_alternative<List>(first)) {
    base::fail("operand", list.span, "{} is not a list of scalars", quote(list));
  }
  std::vector<Scalar> result;
  result.reserve(count);
  for (int n = 0; n < count; ++n) {
    result.push_back(number_of(dereferenced(advanced(first, Operator::Add, Scalar::of(n)), list), list));
  }
  return result;
}

void ScalarLowering::explain(const Expression& expression, Message& message) {
  std::vector<std::string> seen;
  const std::function<void(const Expression&)> visit = [&](const Expression& part) {
    if (part.kind == Form::Sizeof) return;
    for (const Expression& operand : part.operands) visit(operand);
    if (&part == &expression || !scope_.find(part) || std::ranges::find(seen, part.text) != seen.end()) {
      return;
    }
    const Value named = name(part);
    if (const auto* number = std::get_if<Scalar>(&named)) {
      message << (seen.empty() ? ", where " : " and ") << part.text << " is " << number->value;
      seen.push_back(part.text);
    }
  };
  visit(expression);
}

ScalarLowering::Value ScalarLowering::value(const Expression& expression) {
  switch (expression.kind) {
    case Form::Number: return literal(expression);
    case Form::Name: return name(expression);
    case Form::Unary: return unary(expression);
    case Form::Binary: return binary(expression);
    case Form::Conditional: return conditional(expression);
    case Form::Sizeof: return size_of_operand(expression[0]);
    case Form::Index: return indexed(expression);
    case Form::Cast: {
      Scalar operand = scalar(expression[0]);
      operand.is_long = false;
      return expression.text == "int" ? operand.as_int() : operand.as_unsigned();
    }
    case Form::Call:
      throw base::Error(
          "unknown-function", expression.span,
          fmt::format("a scalar expression cannot call '{}'", expression.text),
          {"min, max, abs and the other functions are for vectors only; for scalars, use ?: or a macro"});
    case Form::Method:
      value(expression[0]);
      throw base::Error("operand", expression.span,
                        fmt::format("{} has no method '{}'", quote(expression[0]), expression.text),
                        {"only a generator's name in the [ ] makes an access"});
    case Form::Pair: base::fail("operand", expression.span, "a scalar expression has no comma operator");
    case Form::String: break;
  }
  base::fail("operand", expression.span, "a string is not a number");
}

Scalar ScalarLowering::number_of(const Value& operand, const Expression& expression) const {
  if (const auto* number = std::get_if<Scalar>(&operand)) return *number;
  if (std::holds_alternative<List>(operand)) {
    base::fail("not-a-value", expression.span, "{} is a list, not a number; choose an element with [ ]",
               quote(expression));
  }
  throw base::Error(
      "not-a-value", expression.span, fmt::format("{} is a vector pointer, not a number", quote(expression)),
      {"scalars may be added to it, but it cannot be cast, chosen by ?: or mixed with another"});
}

Scalar ScalarLowering::literal(const Expression& number) {
  std::string_view digits = number.text;
  const std::string suffix = base::upper(digits.substr(digits.find_last_not_of("uUlL") + 1));
  digits.remove_suffix(suffix.size());
  const int radix = base::same_word(digits.substr(0, 2), "0x") ? 16 : digits.starts_with('0') ? 8 : 10;
  if (radix == 16) digits.remove_prefix(2);
  constexpr std::array suffixes{"", "U", "L", "UL", "LU"};
  if (digits.empty() || std::ranges::find(suffixes, suffix) == suffixes.end() ||
      std::ranges::any_of(digits, [&](char c) { return digit_value(c) >= radix; })) {
    throw base::Error("bad-number", number.span,
                      fmt::format("{} is not a literal of Kernel-C", base::quote(number.text)),
                      {"a literal is a whole number in decimal, octal or hex, perhaps with u and l"});
  }
  std::int64_t low = 0;
  bool is_cut = false;
  for (const char digit : digits) {
    low = low * radix + digit_value(digit);
    is_cut = is_cut || !fits(low, base::ElementType::U32);
    low = base::unsigned_bits(low, 32);
  }
  // A literal that was cut is signed, so that a mask of forty ones still fills a lane.
  Scalar result = Scalar::of(
      low, !is_cut && (suffix.find('U') != std::string::npos || !fits(low, base::ElementType::S32)));
  result.is_long = suffix.find('L') != std::string::npos;
  if (is_cut) {
    reporter_.warn(base::Warning::WideLiteral, number.span,
                   fmt::format("{} has more than 32 bits, so it is cut to {}", base::quote(number.text),
                               result.number()),
                   {"a parameter holds 32 bits; a wider value takes a shift"});
  }
  return result;
}

ScalarLowering::Value ScalarLowering::name(const Expression& expression) {
  const std::optional<Symbol> symbol = scope_.find(expression);
  if (!symbol) {
    if (expression.text == "VCOP_SIMD_WIDTH") {
      return Scalar::of(isa::lane_count, true, Scalar::Parts::Constants);
    }
    scope_.fail_unknown(expression);
  }
  const auto refuse = [&](std::string_view what, std::string_view fix) {
    return base::Error(
        "not-a-value", expression.span,
        fmt::format("'{}' is {}, and cannot stand in a scalar expression", expression.text, what),
        {std::string(fix)});
  };
  switch (symbol->kind) {
    case Symbol::Kind::RepeatCounter:
      return Scalar{Formula::leaf(isa::on_repeat), false, {0, isa::max_runs}, Scalar::Parts::Anything};
    case Symbol::Kind::Counter:
      throw refuse("a loop's counter", fmt::format("scalars are worked out before the loops start; use it in "
                                                   "a generator, or give it to a vector with 'v = {};'",
                                                   expression.text));
    case Symbol::Kind::Vector: throw refuse("a vector", "scalars are worked out before the command starts");
    case Symbol::Kind::Generator:
      throw refuse(
          "a generator",
          "it stands alone in the [ ] of an access; an offset belongs in the base, as in (p + 2)[g]");
    case Symbol::Kind::Parameter: break;
  }
  const isa::KernelParameter& declared = parameters_[symbol->index].declared;
  if (declared.kind == isa::KernelParameter::Kind::Opaque) {
    throw base::Error("not-a-value", expression.span,
                      fmt::format("'{}' has a type that only a C compiler knows, so the kernel cannot use it",
                                  expression.text),
                      {{"it is declared here; a kernel can use integers, vector pointers and lists of them",
                        declared.span}});
  }
  if (declared.list_depth > 0) return List{symbol->index};
  return argument(symbol->index, {}, expression);
}

ScalarLowering::Value ScalarLowering::argument(std::uint32_t parameter, std::vector<Formula> subscripts,
                                               const Expression& expression) const {
  const auto& [declared, type, row_lengths] = parameters_[parameter];
  const Formula passed = Formula::leaf(isa::on_argument, parameter, std::move(subscripts), expression.span);
  if (declared.kind == isa::KernelParameter::Kind::Pointer) {
    return VectorPointer{parameter, declared.type, passed, 0, canonical_text(expression)};
  }
  Scalar result = Scalar::read(type.is_bool ? unequal(passed, 0) : passed, type.element);
  result.is_long = type.is_long;
  return result;
}

ScalarLowering::Value ScalarLowering::unary(const Expression& expression) {
  if (expression.text == "*") {
    const Value pointer = value(expression[0]);
    if (const auto* vectors = std::get_if<VectorPointer>(&pointer)) {
      warn_of_host_if(unequal(vectors->offset, 0), expression.span,
                      Message() << "this reads element " << vectors->offset
                                << ", but TI's host emulation reads element 0",
                      "a load with onept() reads the same element on both");
    }
    return dereferenced(pointer, expression);
  }
  const Scalar operand = scalar(expression[0]);
  if (expression.text == "+") return apply(Operator::Add, operand, Scalar::of(0));
  return apply(expression.text == "-"   ? Operator::Negate
               : expression.text == "~" ? Operator::Complement
                                        : Operator::Not,
               operand);
}

ScalarLowering::Value ScalarLowering::binary(const Expression& expression) {
  const Operator op =
      std::ranges::find(isa::binary_operators, expression.text, &isa::BinaryOperator::symbol)->op;
  const Value left = value(expression[0]);
  if (op != Operator::Add && op != Operator::Subtract) {
    return arithmetic(op, number_of(left, expression[0]), expression);
  }
  const Value right = value(expression[1]);
  if (!std::holds_alternative<Scalar>(left)) return advanced(left, op, number_of(right, expression[1]));
  if (op == Operator::Add && !std::holds_alternative<Scalar>(right)) {
    return advanced(right, op, std::get<Scalar>(left));
  }
  return apply(op, std::get<Scalar>(left), number_of(right, expression[1]), expression.span);
}

Scalar ScalarLowering::arithmetic(Operator op, const Scalar& left, const Expression& expression) {
  const Formula needs_right = op == Operator::And  ? left.value
                              : op == Operator::Or ? equal(left.value, 0)
                                                   : 1;
  const Scalar right = number_of(guarded(needs_right, expression[1]), expression[1]);
  Scalar result = apply(op, left, right, expression.span);
  const bool divides = op == Operator::Divide || op == Operator::Remainder;
  if ((divides || op == Operator::ShiftRight) && result.is_unsigned && result.is_long) {
    const auto is_negative = [](const Scalar& operand) {
      const bool may_be = (operand.is_long || !operand.is_unsigned) && operand.as_int().range.lo < 0;
      return may_be ? greater(0, operand.as_int().value) : Formula(0);
    };
    warn_of_host_if(either(is_negative(left), divides ? is_negative(right) : 0), expression.span,
                    Message() << "a negative operand of '" << expression.text
                              << "' becomes unsigned in 32 bits here, and in 64 in TI's host emulation",
                    "sizeof and unsigned long make the expression unsigned; cast them to (int)");
  }
  return result;
}

Scalar ScalarLowering::conditional(const Expression& expression) {
  const Scalar condition = scalar(expression[0]);
  const Scalar then = number_of(guarded(condition.value, expression[1]), expression[1]);
  const Scalar otherwise = number_of(guarded(equal(condition.value, 0), expression[2]), expression[2]);
  return choose(condition, then, otherwise);
}

Scalar ScalarLowering::size_of_operand(const Expression& operand) {
  const auto sized = [](const Scalar& bytes) {
    Scalar result = bytes.as_unsigned();
    result.parts = std::max(result.parts, Scalar::Parts::Constants);
    result.is_long = true;
    return result;
  };
  if (scope_.is(operand, Symbol::Kind::Counter)) return sized(Scalar::of(4));
  if (operand.kind == Form::Name && !scope_.find(operand)) {
    if (const std::optional<ScalarType> type = find_scalar_type({&operand.text, 1})) {
      return sized(Scalar::of(size_of(type->element)));
    }
  }
  const Value found = guarded(0, operand);
  if (const auto* number = std::get_if<Scalar>(&found)) return sized(Scalar::of(number->size));
  const auto* list = std::get_if<List>(&found);
  if (list == nullptr || list->row_level == 0) return sized(Scalar::of(pointer_size));
  const Scalar element = Scalar::of(size_of(parameters_[list->parameter].declared.type));
  return sized(apply(Operator::Multiply, row_size(*list, list->row_level - 1), element));
}

ScalarLowering::Value ScalarLowering::indexed(const Expression& expression) {
  const Expression& index = expression[1];
  if (scope_.is(index, Symbol::Kind::Generator) || index.is(Form::Call, "collate") ||
      index.is(Form::Call, "expand")) {
    fail_on_access(expression);
  }
  const Value pointer = value(expression[0]);
  if (std::holds_alternative<Scalar>(pointer)) return dereferenced(pointer, expression);
  return dereferenced(advanced(pointer, Operator::Add, scalar(index)), expression);
}

ScalarLowering::Value ScalarLowering::advanced(Value pointer, Operator op, const Scalar& count) const {
  const auto move = [&](Formula& offset, const Scalar& by) {
    const Formula step = by.as_int().value;
    offset = offset.is(0) && op == Operator::Add ? step : Formula::apply(op, offset, step);
  };
  if (auto* list = std::get_if<List>(&pointer)) {
    const Scalar stride = row_size(*list, list->row_level);
    move(list->subscripts.back(), stride.value.is(1) ? count : apply(Operator::Multiply, count, stride));
  } else {
    move(std::get<VectorPointer>(pointer).offset, count);
  }
  return pointer;
}

ScalarLowering::Value ScalarLowering::dereferenced(Value pointer, const Expression& expression) const {
  if (const auto* vectors = std::get_if<VectorPointer>(&pointer)) {
    const Formula address = vectors->address + vectors->offset * size_of(vectors->type);
    return Scalar::read(
        Formula::leaf(isa::on_memory, static_cast<std::int64_t>(vectors->type), {address}, expression.span),
        vectors->type);
  }
  auto* list = std::get_if<List>(&pointer);
  if (list == nullptr) {
    base::fail("operand", expression.span, "{} is neither a list nor a vector pointer", quote(expression[0]));
  }
  const Parameter& parameter = parameters_[list->parameter];
  if (list->row_level < parameter.row_lengths.size()) {
    ++list->row_level;
  } else if (std::ssize(list->subscripts) < parameter.declared.list_depth) {
    list->subscripts.emplace_back(0);
  } else {
    return argument(list->parameter, std::move(list->subscripts), expression);
  }
  return pointer;
}

/// The elements in a row, once `level` of the list's row lengths have been entered.
Scalar ScalarLowering::row_size(const List& list, std::size_t level) const {
  const std::vector<Scalar>& lengths = parameters_[list.parameter].row_lengths;
  Scalar size = Scalar::of(1);
  for (; level < lengths.size(); ++level) {
    size = apply(Operator::Multiply, size, lengths[level], parameters_[list.parameter].declared.span);
  }
  return size;
}

ScalarLowering::Value ScalarLowering::guarded(const Formula& condition, const Expression& operand) {
  struct Restore {
    Formula& place;
    Formula outer;
    ~Restore() { place = outer; }
  } const restore{is_evaluated_, is_evaluated_};
  if (!condition.is(1)) is_evaluated_ = condition.is(0) ? 0 : both(is_evaluated_, condition);
  return value(operand);
}

void ScalarLowering::warn_of_host_if(const Formula& condition, base::Span span, const Message& message,
                                     std::string note) {
  if (condition.is(0)) return;
  checks_.warn_if(both(is_evaluated_, condition), base::Warning::HostDiffers, span, message, std::move(note));
}

}  // namespace vcop::kernelc
