#include "driver/kernel/survey.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "base/words.hpp"
#include "link/formula_table.hpp"

namespace vcop::driver {
namespace {

/// How many repeats of a `foreach` are timed, at most.
constexpr std::int64_t sampled_repeats = 4;
/// What is timed in place of a trip count that the scalar core reads from memory.
constexpr std::uint16_t assumed_trips = 16;

class Surveyor {
 public:
  Surveyor(const isa::Kernel& kernel, std::span<const link::Argument> arguments)
      : kernel_(kernel), arguments_(arguments) {
    environment_.read = [this](const isa::Reference& leaf) { return read(leaf); };
    survey_.items_read.resize(kernel.parameters.size());
    for (std::size_t n = 0; n < kernel.parameters.size(); ++n) {
      const isa::KernelParameter& parameter = kernel.parameters[n];
      if (is_pointer(parameter) && parameter.list_depth == 0) find_pointer(n, std::nullopt);
    }
  }

  Survey run() && {
    for (const isa::KernelCommand& command : kernel_.commands) visit(command);
    return std::move(survey_);
  }

 private:
  static bool is_pointer(const isa::KernelParameter& parameter) {
    return parameter.kind == isa::KernelParameter::Kind::Pointer;
  }

  std::size_t find_pointer(std::size_t parameter, std::optional<std::int64_t> item) {
    const auto [known, is_new] = indices_.emplace(std::pair(parameter, item), survey_.pointers.size());
    if (is_new) survey_.pointers.push_back({parameter, item});
    return known->second;
  }

  /// Gives the value of an argument, and notes a pointer in `last_pointer_`.
  std::int64_t read(const isa::Reference& leaf) {
    const auto which = static_cast<std::size_t>(leaf.which);
    const isa::KernelParameter& parameter = kernel_.parameters[which];
    if (!leaf.subscripts.empty()) {
      isa::check_range(leaf.subscripts[0], {0, 0xFFFF}, fmt::format("the index into '{}'", parameter.name),
                       leaf.span);
      survey_.items_read[which] = std::max(survey_.items_read[which], leaf.subscripts[0] + 1);
    }
    if (is_pointer(parameter)) {
      last_pointer_ =
          find_pointer(which, leaf.subscripts.empty() ? std::nullopt : std::optional(leaf.subscripts[0]));
      return survey_address;
    }
    const link::Argument* argument = &arguments_[which];
    for (const std::int64_t index : leaf.subscripts) {
      const std::vector<link::Argument>& items = *argument->items;
      if (index < 0 || index >= std::ssize(items)) {
        base::fail("bad-argument", leaf.span, "the kernel reads item {} of '{}', which was given {}", index,
                   parameter.name, base::counted(std::ssize(items), "item"));
      }
      argument = &items[static_cast<std::size_t>(index)];
    }
    return argument->value.evaluate({});
  }

  /// None if the value depends on memory. Its reads of memory then count as uses of their pointers.
  std::optional<std::int64_t> evaluate(const isa::Formula& formula) {
    budget_.spend_steps(formula.cost(), 1, kernel_.span);
    if (!formula.depends_on(isa::on_memory)) return formula.evaluate(environment_);
    const isa::Formula::Node& node = *formula.node();
    if (node.source != isa::on_memory) {
      for (const isa::Formula& operand : node.operands) {
        if (operand.depends_on(isa::on_memory)) evaluate(operand);
      }
      return std::nullopt;
    }
    const std::optional<std::int64_t> address = evaluate(node.operands[0]);
    PointerUse use{.span = node.span};
    if (address) {
      const isa::Address offset =
          isa::Base::decode(static_cast<std::uint32_t>(*address)).address - survey_address;
      use.reach = {offset, offset + size_of(static_cast<base::ElementType>(node.which))};
    }
    if (const std::optional<std::size_t> pointer = pointer_in(node.operands[0])) add_use(*pointer, use);
    return std::nullopt;
  }

  /// The pointer that an address is counted from, unless memory chooses it.
  std::optional<std::size_t> pointer_in(const isa::Formula& address) {
    if (!address.depends_on(isa::on_argument)) return std::nullopt;
    if (!address.depends_on(isa::on_memory)) {
      last_pointer_.reset();
      address.evaluate(environment_);
      return last_pointer_;
    }
    if (address.node()->kind == isa::Formula::Node::Kind::Leaf) return std::nullopt;
    for (const isa::Formula& operand : address.node()->operands) {
      if (const std::optional<std::size_t> pointer = pointer_in(operand)) return pointer;
    }
    return std::nullopt;
  }

  /// The repeats of a statement become one use.
  void add_use(std::size_t pointer, const PointerUse& use) {
    std::vector<PointerUse>& uses = survey_.pointers[pointer].uses;
    const auto same = std::ranges::find_if(uses, [&](const PointerUse& other) {
      return other.span == use.span && other.is_store == use.is_store;
    });
    if (same == uses.end()) return uses.push_back(use);
    same->reach = same->reach && use.reach ? std::optional(same->reach->with(*use.reach)) : std::nullopt;
  }

  /// A wrong trip count must be reported as one, and not as a buffer that is too large.
  void check(const isa::Assertion& assertion) {
    if (assertion.kind == isa::Assertion::Kind::Warning || evaluate(assertion.holds).value_or(1) != 0) return;
    throw assertion.error(environment_);
  }

  void visit(const isa::KernelCommand& command) {
    environment_.repeat = 0;
    const std::int64_t most = command.most_runs.value_or(1);
    const std::optional<std::int64_t> known_runs = evaluate(command.runs);
    const std::int64_t runs = std::clamp<std::int64_t>(known_runs.value_or(most), 1, most);
    const std::int64_t interval = base::ceil_div(runs, sampled_repeats);
    survey_.block_bytes += 4 * runs * command.command.block_words;
    for (; environment_.repeat < runs; ++environment_.repeat) {
      for (const isa::Assertion& assertion : command.assertions) check(assertion);
      SampleRun run = visit_run(command, !known_runs || command.command.can_exit_early());
      run.weight = std::min(interval, runs - environment_.repeat);
      if (environment_.repeat % interval == 0) survey_.runs.push_back(std::move(run));
    }
  }

  SampleRun visit_run(const isa::KernelCommand& compiled, bool may_end_early) {
    const isa::Command& command = compiled.command;
    SampleRun run{&command};
    std::uint64_t unknown = 0;  // bit n is for Pn
    for (const auto& [parameter, formula] : compiled.parameters) {
      const std::optional<std::int64_t> value = evaluate(formula);
      const bool is_count = parameter.number < isa::first_free_parameter;
      run.parameters.values[parameter.number] =
          static_cast<std::uint16_t>(value.value_or(is_count ? assumed_trips - 1 : 0));
      if (!value) unknown |= std::uint64_t{1} << parameter.number;
    }
    for (std::size_t n = 0; n < command.body.size(); ++n) {
      const isa::Statement& statement = command.body[n];
      const std::optional<isa::MemoryOperand> operand = isa::memory_operand(statement.instruction);
      if (!operand) continue;
      const auto low_half =
          std::ranges::find(compiled.parameters, operand->base, &isa::ParameterFormula::parameter);
      const std::optional<std::size_t> pointer = pointer_in(low_half->value);
      if (!pointer) {
        base::fail("bad-argument", statement.span,
                   "the contents of memory choose the pointer of this access");
      }
      run.bases[operand->base.number] = *pointer;
      if ((unknown >> operand->base.number & 1) != 0) {
        run.parameters.values[operand->base.number + 1] = survey_address >> 16;
      }

      const auto* store = std::get_if<isa::Store>(&statement.instruction);
      PointerUse use{.is_store = is_store(statement.instruction),
                     .may_fall_short = may_end_early || (store != nullptr && store->predicate),
                     .span = statement.span};
      if ((unknown & parameters_steering(command, statement.instruction, run.parameters)) == 0) {
        use.reach = reach_of(command, n, run.parameters);
      }
      if (use.reach) use.reach = {use.reach->first - survey_address, use.reach->end - survey_address};
      add_use(*pointer, use);

      SurveyedPointer& surveyed = survey_.pointers[*pointer];
      const isa::Base base = isa::Base::decode(run.parameters.pair(operand->base));
      if (base.is_circular()) surveyed.alignment = std::max(surveyed.alignment, base.ring_bytes());
      if (std::holds_alternative<isa::HistStore>(statement.instruction)) surveyed.holds_bins = true;
    }
    return run;
  }

  /// The parameters on which the addresses of an access depend, as bits.
  static std::uint64_t parameters_steering(const isa::Command& command, const isa::Instruction& access,
                                           const isa::Parameters& parameters) {
    const isa::MemoryOperand operand = *isa::memory_operand(access);
    std::uint64_t bits = std::uint64_t{3} << operand.base.number;
    if (std::holds_alternative<isa::Load>(access)) bits |= isa::parameters_named(access);
    for (const isa::Statement& statement : command.body) {
      const auto* agen = std::get_if<isa::Agen>(&statement.instruction);
      if (agen == nullptr || agen->target != operand.agen) continue;
      bits |= isa::parameters_named(statement.instruction);
      const bool moves =
          std::ranges::any_of(agen->increments, [&](isa::PReg p) { return parameters[p] != 0; });
      if (moves) bits |= ((std::uint64_t{1} << isa::loop_count) - 1) << isa::first_block_parameter;
    }
    return bits;
  }

  const isa::Kernel& kernel_;
  std::span<const link::Argument> arguments_;
  isa::Environment environment_;
  link::Budget budget_;
  Survey survey_;
  std::map<std::pair<std::size_t, std::optional<std::int64_t>>, std::size_t>
      indices_;  ///< into Survey::pointers
  std::optional<std::size_t> last_pointer_;
};

}  // namespace

Survey survey_call(const isa::Kernel& kernel, std::span<const link::Argument> arguments) {
  return Surveyor(kernel, arguments).run();
}

}  // namespace vcop::driver
