// A kernel's body is cut into commands: each is a nest or a `foreach`, with the statements before it and the
// label after it. One walk over a command's statements then checks and lowers them. The depth of its nest is
// measured first, since that decides the condition of every statement and the level of every loop.

#include "kernelc/lower/lower.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/words.hpp"
#include "kernelc/lower/accesses.hpp"
#include "kernelc/lower/command_builder.hpp"
#include "kernelc/lower/operations.hpp"
#include "kernelc/lower/round_sat.hpp"
#include "kernelc/lower/tables.hpp"

namespace vcop::kernelc {
namespace {

using Statements = std::span<const ast::Statement>;

constexpr isa::Range trip_counts{1, 65535};

bool is_loop(const ast::Statement& statement) {
  return std::holds_alternative<ast::For>(statement.form) ||
         std::holds_alternative<ast::Foreach>(statement.form);
}

/// How deep the first nest among the statements is.
int nest_depth(Statements statements) {
  const auto loop = std::ranges::find_if(statements, is_loop);
  if (loop == statements.end()) return 0;
  if (const auto* repeat = std::get_if<ast::Foreach>(&loop->form)) return nest_depth(repeat->body);
  return 1 + nest_depth(std::get<ast::For>(loop->form).body);
}

bool is_label(const ast::Statement& statement, const std::string& name) {
  const auto* label = std::get_if<ast::Label>(&statement.form);
  return label != nullptr && label->name == name;
}

class KernelLowering {
 public:
  KernelLowering(const ast::Kernel& kernel, base::Reporter& reporter) : kernel_(kernel), context_{reporter} {}

  std::optional<ir::Kernel> run() {
    attempt([&] { check_not_reserved(kernel_.name); });
    scope_.open();
    for (const ast::Parameter& parameter : kernel_.parameters) {
      attempt([&] { context_.scalars.declare(parameter); });
    }
    scope_.open();
    ir::Kernel result;
    Statements rest = kernel_.body;
    for (std::size_t index = 0; !rest.empty(); ++index) {
      auto end = std::ranges::find_if(rest, is_loop);
      if (end != rest.end()) ++end;
      while (end != rest.end() && std::holds_alternative<ast::Label>(end->form)) ++end;
      lower_command({rest.begin(), end}, index, result.commands);
      rest = {end, rest.end()};
    }
    if (failures_ > 0) return std::nullopt;
    result.vectors = scope_.vectors();
    return result;
  }

 private:
  using enum ast::Expression::Kind;

  /// What the walk knows of the command, besides its instructions.
  struct Outline {
    base::Span span{};
    const ast::Foreach* foreach = nullptr;
    isa::Formula runs = 1;
    std::optional<int> most_runs{};
    Statements after_nest{};  ///< the rest of the block that holds the nest
    Statements after_foreach{};
    std::optional<base::Span> exit{};
    bool has_faulty_marker = false;
  };

  template <class Action>
  void attempt(const Action& action) {
    if (!context_.reporter.attempt(action)) ++failures_;
  }

  void lower_command(Statements statements, std::size_t index, std::vector<ir::Command>& commands) {
    const int earlier_failures = failures_;
    command_.emplace(context_, rules_, index, std::min(nest_depth(statements), isa::loop_count));
    outline_ = {};
    lower_block(statements);
    rules_.end_command();
    const bool is_trailing = command_->position.nest_depth == 0;
    if (failures_ > earlier_failures || (is_trailing && command_->body().empty())) return;
    if (is_trailing) {
      outline_.span = command_->body().front().span;
      context_.reporter.warn(
          base::Warning::TrailingStatement, outline_.span,
          "no loop follows this statement, so TI's compiler drops it and those after it",
          {"here they run once, as in TI's host emulation; put them in a loop of one trip"});
    }
    attempt([&] { commands.push_back(finish_command(commands.size())); });
  }

  ir::Command finish_command(std::size_t position) {
    if (command_->marker()) check_table_body(*command_, scope_);
    ir::Command result = command_->finish();
    result.frame.runs = outline_.runs;
    result.frame.most_runs = outline_.most_runs;
    result.frame.command.span = outline_.span;
    isa::KernelOrigin& origin = result.frame.command.origin.emplace();
    origin.kernel = kernel_.name.text;
    origin.position = static_cast<int>(position);
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      if (command_->loops[loop]) origin.counters[loop] = command_->loops[loop]->counter.text;
    }
    if (outline_.foreach != nullptr) origin.repeat_counter = outline_.foreach->counter.text;
    return result;
  }

  void lower_block(Statements statements) {
    for (std::size_t n = 0; n < statements.size(); ++n) {
      const ast::Statement& statement = statements[n];
      if (is_loop(statement) && command_->position.depth == 0 && !command_->position.is_after) {
        (std::holds_alternative<ast::For>(statement.form) ? outline_.after_nest : outline_.after_foreach) =
            statements.subspan(n + 1);
      }
      attempt([&] { std::visit([&](const auto& form) { lower(form, statement.span); }, statement.form); });
    }
  }

  /// The body of a loop, with its counter in a scope around it.
  void lower_body(const ast::Identifier& counter, Symbol::Kind kind, int index, Statements body) {
    scope_.open();
    attempt([&] { scope_.declare(counter, kind, index); });
    scope_.open();
    lower_block(body);
    scope_.close();
    scope_.close();
  }

  void lower(const ast::Invalid&, base::Span) {
    scope_.mark_incomplete();
    ++failures_;
  }

  void lower(const ast::Declaration& declaration, base::Span) {
    if (declaration.is_generator) {
      return scope_.declare(declaration.name, Symbol::Kind::Generator, generators_++);
    }
    const ir::VectorId vector = scope_.declare_vector(declaration.name);
    if (command_->position.depth > 0 && !scope_.vectors()[vector].named) {
      rules_.declare_in_loop(vector, command_->position.loop());
    }
  }

  void lower(const ast::Label& label, base::Span span) {
    if (!labels_.insert(label.name).second) {
      base::fail("duplicate-name", span, "the kernel already has a label '{}'", label.name);
    }
  }

  void lower(const ast::For& loop, base::Span head) {
    Position& at = command_->position;
    if (at.is_after) {
      throw base::Error("bad-loop", head,
                        at.depth == 0 ? "a foreach holds exactly one nest" : "a loop holds at most one loop",
                        {"a command is one nest; give this loop a nest of its own"});
    }
    if (at.depth == isa::loop_count) {
      throw base::Error("bad-loop", head, "a nest is at most four deep",
                        {"a foreach around the nest gives a fifth level"});
    }
    if (at.depth == 0) outline_.span = head;
    ++at.depth;
    Loop& lowered = command_->loops[at.loop()].emplace(Loop{loop.counter, {Scalar::of(1), ""}});
    attempt([&] { lowered.trips = trip_count(loop); });
    lower_body(loop.counter, Symbol::Kind::Counter, at.loop(), loop.body);
    --at.depth;
    at.is_after = true;
  }

  SpelledScalar trip_count(const ast::For& loop) {
    const Scalar trips = context_.scalars.scalar(loop.trips);
    const std::string what = fmt::format("the trip count of '{}'", loop.counter.text);
    if (trips.is_constant()) isa::check_range(trips.number(), trip_counts, what, loop.trips.span);
    Message message;
    message << what << " must be 1 to 65535, but " << quote(loop.trips) << " is " << trips.value;
    context_.scalars.explain(loop.trips, message);
    context_.checks.refuse_counts_if(
        outside(trips.value, trip_counts), loop.trips.span, message,
        "the chip keeps the low 16 bits of the count less one, so 0 would run 65,536 trips");
    return {trips, "(" + canonical_text(loop.trips) + ")"};
  }

  void lower(const ast::Foreach& loop, base::Span head) {
    if (command_->position.depth > 0 || outline_.foreach != nullptr) {
      throw base::Error("bad-loop", head, "a foreach stands outside all loops",
                        {"it repeats a whole command, so make it the outermost"});
    }
    outline_.foreach = &loop;
    for (const ir::Statement& statement : command_->body()) {
      attempt([&] {
        throw base::Error(
            "misplaced", statement.span,
            "this statement has no command to belong to, since a foreach follows it",
            {{"move it inside these braces, where it runs in each repeat, or into a nest of its own", head}});
      });
    }
    attempt([&] { count_repeats(loop); });
    if (command_->position.nest_depth == 0 && std::ranges::none_of(loop.body, [](const ast::Statement& s) {
          return std::holds_alternative<ast::Invalid>(s.form);
        })) {
      throw base::Error("bad-loop", head, "a foreach holds exactly one nest, and this has none",
                        {"put its statements in a loop of one trip"});
    }
    accesses_.set_repeats(outline_.runs);
    lower_body(loop.counter, Symbol::Kind::RepeatCounter, 0, loop.body);
    accesses_.set_repeats(std::nullopt);
  }

  void count_repeats(const ast::Foreach& loop) {
    constexpr std::string_view limit = "the limit of a foreach, which sizes its parameter blocks,";
    const std::int64_t most = context_.scalars.constant(loop.most, limit);
    isa::check_range(most, {1, isa::max_runs}, limit, loop.most.span);
    const Scalar count = context_.scalars.scalar(loop.count);
    const std::string what =
        fmt::format("the count of the foreach over '{}', {},", loop.counter.text, quote(loop.count));
    if (count.is_constant()) isa::check_range(count.number(), {1, most}, what, loop.count.span);
    outline_.runs = count.value.within({1, most}, what, loop.count.span);
    outline_.most_runs = static_cast<int>(most);
  }

  void lower(const ast::Assignment& assignment, base::Span span) {
    const auto& [target, op, value] = assignment;
    if (scope_.is(target, Symbol::Kind::Generator)) return accesses_.assign_generator(assignment, *command_);
    check_not_after_exit(span);
    if (outline_.has_faulty_marker) throw base::FollowOn{};
    if (const std::optional<AccessSyntax> access = split_access(target)) {
      require_plain(op, span);
      return accesses_.store(*access, value, span, *command_);
    }
    if (target.kind != Pair && !scope_.is(target, Symbol::Kind::Vector)) {
      if (target.kind == Name && !scope_.find(target)) scope_.fail_unknown(target);
      throw base::Error(
          "operand", target.span, fmt::format("{} cannot be assigned", quote(target)),
          {"a kernel has no scalar variables; it sets vectors and generators, and stores with base[g] = v"});
    }
    if (const std::optional<AccessSyntax> access = split_access(value);
        access && accesses_.moves_vectors(*access)) {
      require_plain(op, span);
      return accesses_.load(target, *access, span, *command_);
    }
    lower_vector_assignment(assignment, span, *command_, context_);
  }

  static void require_plain(const std::string& op, base::Span span) {
    if (op == "=") return;
    throw base::Error("operand", span, fmt::format("an access takes '=', not '{}'", op),
                      {"load into a vector, work on that, and store it"});
  }

  void lower(const ast::Evaluation& evaluation, base::Span span) {
    const ast::Expression& expression = evaluation.expression;
    if (expression.is(Method, "print")) {
      scope_.vector(expression[0], "what is printed");
      if (expression.operands.size() == 1 ||
          (expression.operands.size() == 2 && expression[1].kind == String)) {
        return;
      }
      base::fail("operand", span, "print takes a string, or nothing");
    }
    if (expression.kind == Method) {
      check_not_after_exit(span);
      return lower_in_place(expression, span, *command_, context_);
    }
    if (expression.is(Call, "_COLLATE")) {
      expect_arguments(expression, 1, "_COLLATE(base);");
      context_.scalars.vector_pointer(expression[0]);
      return accesses_.rewind_stream(expression[0]);
    }
    if (expression.kind == Call) return lower_call(expression);
    throw base::Error("operand", span, "this statement does nothing with its value",
                      {"assign it to a vector"});
  }

  void lower_call(const ast::Expression& call) {
    const bool had_faulty_marker = std::exchange(outline_.has_faulty_marker, true);
    const std::optional<Marker> marker = lower_marker(call, context_);
    outline_.has_faulty_marker = had_faulty_marker;
    if (!marker) {
      const std::vector<std::string> names{"_LOOKUP", "_HISTOGRAM", "_EXPAND", "_COLLATE"};
      throw base::Error("unknown-function", call.span,
                        fmt::format("'{}' is not a marker{}", call.text, base::suggestion(call.text, names)),
                        {"kernels cannot call each other, and the result of an operation must be assigned"});
    }
    if (command_->position.depth > 0 || command_->position.is_after) {
      outline_.has_faulty_marker = true;
      base::fail("misplaced", call.span, "{} stands before the nest, outside all its loops", call.text);
    }
    if (marker->kind == Marker::Kind::Expand) accesses_.rewind_stream(call[0]);
    command_->mark(*marker);
  }

  void lower(const ast::ConditionalAssignment& copy, base::Span span) {
    check_not_after_exit(span);
    lower_conditional_copy(copy, span, *command_, context_);
  }

  void lower(const ast::ConditionalGoto& exit, base::Span span) {
    check_not_after_exit(span);
    const Position& at = command_->position;
    const bool follows_nest = at.depth == 0 && at.is_after;
    if (at.depth == 0 ? !follows_nest : !at.is_innermost()) {
      base::fail("misplaced", span,
                 "an exit stands in the innermost loop, or after the nest inside a foreach");
    }
    ir::VectorId tested = tested_vector(exit.condition);
    const isa::ExitScope scope = exit_scope(exit.label, follows_nest);
    if (follows_nest) {
      // VEXITNZ has no condition, so it tests a spare vector that is 0 until the last iteration.
      const ir::VectorId spare = scope_.add_spare_vector(scope_.vectors()[tested].name + "_last", span);
      command_->add({ir::Init{{base::ElementType::S16, isa::Condition::Always}, spare}, span});
      command_->add({make_copy(tested, spare, at.last_iteration()), span});
      tested = spare;
    }
    command_->add({ir::Operation{{.opcode = isa::Opcode::ExitNz, .scope = scope}, {tested}}, span});
    outline_.exit = span;
  }

  // test = vector "[" "0" "]" ("!=" "0")?
  ir::VectorId tested_vector(const ast::Expression& condition) {
    const auto is_zero = [&](const ast::Expression& e) {
      return e.kind == Number && context_.scalars.scalar(e).value.is(0);
    };
    const ast::Expression& lane =
        condition.is(Binary, "!=") && is_zero(condition[1]) ? condition[0] : condition;
    if (lane.kind == Index && is_zero(lane[1])) return scope_.vector(lane[0], "what an exit tests");
    throw base::Error("bad-condition", condition.span,
                      "an exit tests lane 0 of a vector, as 'v[0]' or 'v[0] != 0'",
                      {"work the condition out in a vector first; pack() gathers the lanes of a comparison"});
  }

  isa::ExitScope exit_scope(const ast::Identifier& label, bool follows_nest) const {
    const auto starts_with_label = [&](Statements statements) {
      const auto labels_end = std::ranges::find_if(
          statements, [](const ast::Statement& s) { return !std::holds_alternative<ast::Label>(s.form); });
      return std::any_of(statements.begin(), labels_end,
                         [&](const ast::Statement& s) { return is_label(s, label.text); });
    };
    if (starts_with_label(outline_.after_foreach)) return isa::ExitScope::Repeat;
    if (!follows_nest && starts_with_label(outline_.after_nest)) return isa::ExitScope::Loop;
    const std::string_view where = follows_nest                  ? "the foreach"
                                   : outline_.foreach != nullptr ? "the nest or the foreach"
                                                                 : "the nest";
    throw base::Error("misplaced", label.span,
                      fmt::format("'{}:;' must directly follow {}", label.text, where),
                      {"an exit can only end its command, or the repeats of its foreach"});
  }

  void check_not_after_exit(base::Span span) const {
    if (!outline_.exit) return;
    throw base::Error("misplaced", span, "no instruction may follow an exit in its command",
                      {{"the machine ends the iteration before it leaves; make this exit the last statement",
                        *outline_.exit}});
  }

  const ast::Kernel& kernel_;
  KernelContext context_;
  Scope& scope_ = context_.scope;
  VectorRules rules_{context_};
  AccessLowering accesses_{context_};
  std::optional<CommandBuilder> command_;
  Outline outline_;
  std::uint32_t generators_ = 0;
  std::set<std::string> labels_;
  int failures_ = 0;
};

}  // namespace

std::optional<ir::Kernel> lower(const ast::Kernel& kernel, base::Reporter& reporter) {
  return KernelLowering(kernel, reporter).run();
}

}  // namespace vcop::kernelc
