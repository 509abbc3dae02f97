#include "kernelc/lower/operations.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "isa/table.hpp"
#include "kernelc/lower/operation_patterns.hpp"
#include "kernelc/lower/round_sat.hpp"

namespace vcop::kernelc {
namespace {

using Syntax = ast::Expression::Kind;

void lower_init(ir::VectorId target, const ast::Expression& value, base::Span span, CommandBuilder& command,
                KernelContext& context) {
  isa::Init init{base::ElementType::S32, command.position.first_iteration()};
  if (context.scope.is(value, Symbol::Kind::Counter)) {
    init.type = base::ElementType::U16;
    init.source =
        isa::PReg(isa::first_counter_parameter + static_cast<int>(context.scope.find(value)->index));
  } else {
    const Scalar scalar = context.scalars.scalar(value);
    constexpr std::int64_t most_int = max_of(base::ElementType::S32);
    if (scalar.parts == Scalar::Parts::Literals) {
      if (scalar.number() > most_int && !has_leading_minus(value)) init.type = base::ElementType::U32;
    } else if (scalar.range.hi > most_int && (!scalar.is_long || value.kind == Syntax::Name)) {
      // Arithmetic in the host's 64-bit long wraps to a negative lane, as the machine's does.
      context.checks.warn_if(
          greater(scalar.value, most_int), base::Warning::HostDiffers, value.span,
          Message() << "the machine gives " << context.scope.quote(target) << " the value "
                    << scalar.as_int().value << ", but TI's host emulation gives it " << scalar.value,
          "the expression is unsigned, and only a literal is extended with zeros; cast it to (int)");
    }
    init.source = command.block.request(
        {ParameterRequest::Use::Init, canonical_text(value), halves(scalar.value), value.span});
  }
  command.add({ir::Init{init, target}, span});
}

void add_operation(const ir::Operation& operation, base::Span span, CommandBuilder& command,
                   KernelContext& context) {
  const isa::OperationInfo& row = info(operation.instruction.opcode);
  std::optional<ir::VectorId> first_result;
  for (int n = 0; n < row.operand_count(); ++n) {
    if (!isa::writes(row.roles[n])) continue;
    const ir::VectorId result = operation.results[n].value_or(operation.operands[n]);
    if (first_result == result) {
      base::fail("operand", span, "the two results must differ, and both are {}",
                 context.scope.quote(result));
    }
    first_result = result;
  }
  if (!command.position.is_innermost()) {
    throw base::Error("misplaced", span, "only the innermost loop may compute",
                      {"inits, loads, stores and copies may stand further out; give this a loop of one trip, "
                       "in a nest of its own"});
  }
  command.add({operation, span});
}

/// Takes `.round(n)`, `.truncate(n)` or `<< 1` off a product, and returns the product.
const ast::Expression& split_scale(const ast::Expression& value, std::optional<isa::Scale>& scale,
                                   KernelContext& context) {
  const bool rounds = value.is(Syntax::Method, "round") || value.is(Syntax::Method, "truncate");
  const bool doubles =
      value.is(Syntax::Binary, "<<") && !context.scope.mentions(value[1], Symbol::Kind::Vector);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the syntax tree outlives the lowering
  if (!(rounds || doubles) || !value[0].is(Syntax::Binary, "*")) return value;
  if (rounds) expect_arguments(value, 1, "(a * b)." + value.text + "(8)");
  const isa::Rounding mode = doubles                 ? isa::Rounding::ShiftLeft
                             : value.text == "round" ? isa::Rounding::Round
                                                     : isa::Rounding::Truncate;
  scale = {mode, static_cast<int>(context.scalars.constant(value[1], "the shift of a product"))};
  if (const std::string problem = scale->multiply_problem(); !problem.empty()) {
    throw base::Error(
        "range", value[1].span, problem,
        {"for another shift, use round(a, b) or << on the product, or round it as it is stored"});
  }
  return value[0];
}

/// `(d, e) = (a, b).method()`
ir::Operation with_results(const ast::Expression& results, const ast::Expression& method, Scope& scope) {
  ir::Operation operation = match_operation(nullptr, "", method, scope);
  const int first = info(operation.instruction.opcode).operand_count() - 2;
  for (const int side : {0, 1}) {
    const ir::VectorId result = scope.vector(results[side], "a result");
    if (result != operation.operands[first + side]) operation.results[first + side] = result;
  }
  return operation;
}

/// The tests of an `if`, which name loops from I4 out.
class CopyCondition {
 public:
  CopyCondition(const CommandBuilder& command, KernelContext& context)
      : command_(command), context_(context) {}

  isa::Condition lower(const ast::Expression& condition) {
    add_tests(condition, false);
    std::ranges::sort(loops_, std::greater());
    const int count = static_cast<int>(loops_.size());
    for (int n = 0; n < count; ++n) {
      if (loops_[n] == isa::loop_count - 1 - n) continue;
      refuse(condition,
             "a condition names the innermost loop and the next ones out, each once and with no gap",
             "the machine has no other; a copy between two loops needs no 'if'");
    }
    if (!*tests_last_) return first_trip_of(count);
    if (count == isa::loop_count) {
      refuse(condition, "the machine has no condition for the last trip of all four loops",
             "leave the outermost loop out: its last trip still has the last word");
    }
    return last_trip_of(count);
  }

 private:
  // condition = test ("&&" test)*
  // test      = counter "==" "0" | "last" "(" counter "," trips ")"
  void add_tests(const ast::Expression& test, bool is_joined) {
    if (test.is(Syntax::Binary, "&&")) {
      add_tests(test[0], true);
      add_tests(test[1], true);
      return;
    }
    const bool is_last = test.is(Syntax::Call, "last");
    if (is_last) expect_arguments(test, 2, "last(i, trips)");
    const bool is_first = test.is(Syntax::Binary, "==") && test[1].kind == Syntax::Number &&
                          context_.scalars.scalar(test[1]).value.is(0);
    if (!(is_first || is_last) || !context_.scope.is(test[0], Symbol::Kind::Counter)) {
      refuse(test, "a copy's condition tests the counter of a 'for', as 'i == 0' or 'last(i, trips)'",
             "to choose by the values of lanes, use select(c, a, d)");
    }
    if (is_first && is_joined && !test.is_parenthesized) {
      refuse(test, "joined '==' tests need their brackets", "write if ((i == 0) && (j == 0))");
    }
    if (tests_last_ == !is_last) {
      refuse(test, "a condition cannot mix '== 0' with last()",
             "the machine tests only first trips, or only last ones");
    }
    tests_last_ = is_last;
    loops_.push_back(static_cast<int>(context_.scope.find(test[0])->index));
    if (is_last) check_trips(test[1], *command_.loops[loops_.back()]);
  }

  void check_trips(const ast::Expression& trips, const Loop& loop) const {
    const SpelledScalar given{context_.scalars.scalar(trips), "(" + canonical_text(trips) + ")"};
    if (given.folded_text() == loop.trips.folded_text()) return;
    if (loop.trips.text.empty()) throw base::FollowOn{};
    throw base::Error("bad-condition", trips.span,
                      fmt::format("last() must repeat the trip count of '{}', and {} does not",
                                  loop.counter.text, quote(trips)),
                      {{"the loop is here", loop.counter.span}});
  }

  [[noreturn]] static void refuse(const ast::Expression& where, const char* message, const char* fix) {
    throw base::Error("bad-condition", where.span, message, {fix});
  }

  const CommandBuilder& command_;
  KernelContext& context_;
  std::vector<int> loops_;
  std::optional<bool> tests_last_;
};

}  // namespace

ir::Operation make_copy(ir::VectorId source, ir::VectorId target, isa::Condition when) {
  if (when == isa::Condition::Always) return {{.opcode = isa::Opcode::Or}, {source, source, target}};
  return {{.opcode = isa::Opcode::Cmov, .when = when}, {source, target}};
}

void lower_vector_assignment(const ast::Assignment& assignment, base::Span span, CommandBuilder& command,
                             KernelContext& context) {
  const auto& [target, op, value] = assignment;
  Scope& scope = context.scope;
  if (op == "=" && target.kind == Syntax::Name) {
    const ir::VectorId vector = scope.vector(target, "a result");
    if (!scope.mentions(value, Symbol::Kind::Vector)) {
      return lower_init(vector, value, span, command, context);
    }
    if (value.kind == Syntax::Name) {
      const Position& at = command.position;
      return command.add({make_copy(scope.vector(value, "an operand"), vector,
                                    at.is_after ? at.last_iteration() : at.first_iteration()),
                          span});
    }
  }
  if (op == "=" && target.kind == Syntax::Pair && value.kind == Syntax::Method &&
      value[0].kind == Syntax::Pair) {
    return add_operation(with_results(target, value, scope), span, command, context);
  }
  std::optional<isa::Scale> scale;
  ir::Operation operation = match_operation(&target, op, split_scale(value, scale, context), scope);
  if (scale) {
    operation.instruction.scale = command.block.request(
        {ParameterRequest::Use::Scale, std::to_string(scale->encode()), {scale->encode()}, value.span});
  }
  add_operation(operation, span, command, context);
}

void lower_in_place(const ast::Expression& method, base::Span span, CommandBuilder& command,
                    KernelContext& context) {
  add_operation(match_operation(nullptr, "", method, context.scope), span, command, context);
}

void lower_conditional_copy(const ast::ConditionalAssignment& copy, base::Span span, CommandBuilder& command,
                            KernelContext& context) {
  const auto& [target, op, value] = copy.assignment;
  Scope& scope = context.scope;
  for (const ast::Expression* side : {&target, &value}) {
    if (side->kind == Syntax::Name && !scope.find(*side)) scope.vector(*side, "each side of a copy");
  }
  if (op != "=" || !scope.is(target, Symbol::Kind::Vector) || !scope.is(value, Symbol::Kind::Vector)) {
    throw base::Error("bad-condition", span, "'if' guards only a copy or an exit",
                      {"an init or a store gets its condition from its place: move it out of the loop"});
  }
  const isa::Condition when = CopyCondition(command, context).lower(copy.condition);
  command.add({make_copy(scope.find(value)->index, scope.find(target)->index, when), span});
}

}  // namespace vcop::kernelc
