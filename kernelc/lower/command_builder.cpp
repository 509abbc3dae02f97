#include "kernelc/lower/command_builder.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <string_view>
#include <tuple>
#include <variant>

namespace vcop::kernelc {
namespace {

/// Gives a statement the final numbers of its parameters.
void renumber(ir::Statement& statement, const ParameterBlock& block) {
  const auto settle = [&](auto&... parameters) { ((parameters = block.final_register(parameters)), ...); };
  std::visit(
      isa::Overloaded{
          [&](isa::Agen& agen) { std::apply(settle, agen.increments); },
          [&](ir::Init& init) { settle(init.instruction.source); },
          [&](ir::Load& load) { settle(load.instruction.base, load.instruction.pattern); },
          [&](ir::Lookup& lookup) {
            if (auto* table = std::get_if<isa::TableLoad>(&lookup.instruction)) {
              settle(table->base, table->round_sat);
            } else {
              settle(std::get<isa::ExpandLoad>(lookup.instruction).base);
            }
          },
          [&](ir::HistogramUpdate& update) { settle(update.instruction.base, update.instruction.round_sat); },
          [&](ir::Operation& operation) { settle(operation.instruction.scale); },
          [&](ir::Store& store) { settle(store.instruction.base, store.instruction.round_sat); },
      },
      statement.action);
}

/// How many vectors an init or a load sets.
int vectors_filled(const ir::Statement& statement) {
  if (const auto* load = std::get_if<ir::Load>(&statement.action)) return load->second ? 2 : 1;
  return std::holds_alternative<ir::Init>(statement.action) ? 1 : 0;
}

[[noreturn]] void fail_too_many(base::Span span, int most, std::string_view what,
                                std::string_view fix = "split the nest in two") {
  throw base::Error("too-many", span,
                    fmt::format("a command has at most {} {}, and this is one more", most, what),
                    {std::string(fix)});
}

}  // namespace

isa::Condition first_trip_of(int loops) {
  using enum isa::Condition;
  return std::array{Always, I4Zero, I34Zero, I234Zero, Once}[loops];
}

isa::Condition last_trip_of(int loops) {
  using enum isa::Condition;
  // The machine has no condition for the last trip of all four loops.
  return std::array{Always, LastI4, LastI34, LastI234, LastI234}[loops];
}

isa::Condition Position::first_iteration() const {
  return depth == 0 && nest_depth > 0 ? isa::Condition::Once : first_trip_of(loops_out());
}

isa::Condition Position::last_iteration() const { return last_trip_of(loops_out()); }

void CommandBuilder::mark(const Marker& marker) {
  for (const ir::Statement& statement : body_) {
    context_.reporter.warn(
        base::Warning::DroppedStatement, statement.span,
        "this statement is dropped, as TI's compiler drops it without a word",
        {{"it stands between the previous nest and this marker; move it below the marker", marker.span}});
  }
  marker_ = marker;
  body_.clear();
  accesses_.clear();
  generators_.clear();
  used_serials_.clear();
  assigned_generators_ = 0;
  block = {};
  rules_.restart_command();
}

void CommandBuilder::count_generator(base::Span assignment) {
  if (++assigned_generators_ != isa::agen_count + 1) return;
  fail_too_many(assignment, isa::agen_count, "generators",
                "each assignment counts, even an unused or a repeated one; accesses with equal strides can "
                "share a generator");
}

isa::AReg CommandBuilder::use_generator(const GeneratorValue& value, base::Span access) {
  if (marker_ && std::ranges::find(used_serials_, value.serial) != used_serials_.end()) {
    throw base::Error(
        marker_->kind == Marker::Kind::Histogram ? "bad-histogram" : "bad-lookup", access,
        fmt::format("each access of a table command has a generator of its own, and '{}' is already used",
                    value.address.generator.text),
        {"declare another generator with the same address"});
  }
  used_serials_.push_back(value.serial);
  // What earlier commands assigned is 0, so one register serves for all of it.
  const auto found = std::ranges::find_if(generators_, [&](const GeneratorValue& used) {
    return used.serial == value.serial || (!marker_ && used.command != index_ && value.command != index_);
  });
  const isa::AReg number(static_cast<int>(found - generators_.begin()));
  if (found != generators_.end()) return number;
  if (number.number == isa::agen_count) {
    if (assigned_generators_ > isa::agen_count) throw base::FollowOn{};
    fail_too_many(access, isa::agen_count, "generators", "a 0 from an earlier nest counts too");
  }
  generators_.push_back(value);
  return number;
}

void CommandBuilder::add(const ir::Statement& statement) {
  if (const auto* store = std::get_if<ir::Store>(&statement.action)) check_scatter(*store, statement.span);
  rules_.follow(statement, position.is_innermost());
  if (const auto* load = std::get_if<ir::Load>(&statement.action)) {
    std::erase_if(body_, [&](const ir::Statement& earlier) {
      const auto* init = std::get_if<ir::Init>(&earlier.action);
      return init != nullptr && (init->target == load->target || init->target == load->second);
    });
  }
  check_limits(statement);
  body_.push_back(statement);
}

void CommandBuilder::check_limits(const ir::Statement& statement) const {
  const auto alike = std::ranges::count(body_, statement.action.index(),
                                        [](const ir::Statement& other) { return other.action.index(); });
  const auto limit = [&](int most, std::string_view what) {
    if (alike == most) fail_too_many(statement.span, most, what);
  };
  std::visit(isa::Overloaded{
                 [&](const ir::Init&) { limit(isa::max_inits, "inits"); },
                 [&](const ir::Load&) { limit(isa::max_loads, "loads"); },
                 [&](const ir::Operation&) { limit(isa::max_operations, "operations and copies"); },
                 [&](const ir::Store&) { limit(isa::max_stores, "stores"); },
                 [&](const auto&) { limit(1, "table access"); },
             },
             statement.action);
}

void CommandBuilder::check_scatter(const ir::Store& store, base::Span span) const {
  if (!store.offsets) return;
  for (const ir::Statement& earlier : body_) {
    const auto* other = std::get_if<ir::Store>(&earlier.action);
    if (other == nullptr || !other->offsets || other->offsets == store.offsets) continue;
    throw base::Error(
        "bad-register", span,
        "the scatters of a command share one vector of offsets, since the machine reads them from V0",
        {{fmt::format("this one uses {}", context_.scope.quote(*other->offsets)), earlier.span}});
  }
}

ir::Command CommandBuilder::finish() {
  int filled = 0;
  for (const ir::Statement& statement : body_) {
    filled += vectors_filled(statement);
    if (filled > isa::vector_count) {
      fail_too_many(statement.span, isa::vector_count, "vectors that inits and loads set");
    }
  }
  compare_with_host(accesses_, loops, context_.checks);

  ir::Command command{.body = generator_statements()};
  command.body.insert(command.body.end(), body_.begin(), body_.end());
  isa::KernelCommand& frame = command.frame;
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    frame.parameters.push_back({isa::PReg(isa::first_block_parameter + loop),
                                loops[loop] ? loops[loop]->trips.scalar.value - 1 : 0});
  }
  for (isa::ParameterFormula& parameter : block.lay_out()) frame.parameters.push_back(std::move(parameter));
  for (ir::Statement& statement : command.body) renumber(statement, block);
  frame.command.block_words = (frame.parameters.back().parameter.number - isa::first_block_parameter) / 2 + 1;
  if (marker_) {
    frame.command.kind =
        marker_->kind == Marker::Kind::Histogram ? isa::CommandKind::Hist : isa::CommandKind::Tlu;
  }
  frame.assertions = context_.checks.take();
  return command;
}

/// Requests the increments in TI's order: by scope and then by name, and each generator's from I4 out.
std::vector<ir::Statement> CommandBuilder::generator_statements() {
  std::vector<std::size_t> order(generators_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t n) {
    const GeneratorValue& value = generators_[n];
    return std::tie(value.address.scope_level, value.address.generator.text, value.serial);
  });
  std::vector<ir::Statement> statements(generators_.size());
  for (const std::size_t n : order) {
    isa::Agen agen{isa::AReg(static_cast<int>(n))};
    for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
      agen.increments[loop] = request_increment(generators_[n].address, loop);
    }
    statements[n] = {agen, generators_[n].address.generator.span};
  }
  return statements;
}

isa::PReg CommandBuilder::request_increment(const Address& address, int loop) {
  constexpr isa::Range sixteen_bits = isa::range_of(base::ElementType::S16);
  const auto& [generator, span] = address.generator;
  auto [amount, text] = increment(address, loops, loop);
  if (!sixteen_bits.contains(amount.range.lo) || !sixteen_bits.contains(amount.range.hi)) {
    context_.checks.refuse_counts_if(
        both(greater(loops[loop]->trips.scalar.value, 1), outside(amount.value, sixteen_bits)), span,
        Message() << "'" << generator << "' would move by " << amount.value << " bytes when '"
                  << loops[loop]->counter.text << "' steps, but an increment has 16 bits",
        "an increment is the loop's stride, less what the loops inside it travel; it must be -32768 to "
        "32767");
  }
  if (amount.is_constant()) {
    const std::int64_t folded = base::unsigned_bits(amount.number(), 16);
    if (folded <= 1) return isa::PReg(static_cast<int>(folded));
    text = std::to_string(folded);
  }
  return block.request({ParameterRequest::Use::Increment, text, {amount.value}, span});
}

}  // namespace vcop::kernelc
