#include "link/call.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/words.hpp"

namespace vcop::link {
namespace {

/// The arguments of one call, in the form in which the kernel's formulas read them.
class CallBinder {
 public:
  CallBinder(const isa::Kernel& kernel, std::span<const Argument> arguments, const isa::Program& program)
      : kernel_(kernel), program_(program) {
    for (std::size_t n = 0; n < arguments.size(); ++n) {
      const isa::KernelParameter& parameter = kernel.parameters[n];
      const bool is_opaque = parameter.kind == isa::KernelParameter::Kind::Opaque;
      arguments_.push_back(is_opaque ? Argument{} : conform(arguments[n], parameter, parameter.list_depth));
    }
  }

  isa::Formula bind(const isa::Formula& formula) const {
    return formula.substitute(isa::on_argument, [&](const isa::Formula::Node& leaf) {
      return subscript(arguments_[leaf.which], leaf.operands, leaf);
    });
  }

  isa::Assertion bind(isa::Assertion assertion) const {
    assertion.holds = bind(assertion.holds);
    for (isa::Formula& value : assertion.values) value = bind(value);
    return assertion;
  }

  /// The buffer that an access belongs to, unless a list gives it another in each repeat or tile.
  std::optional<isa::BufferId> owner(std::uint32_t pointer, const isa::Formula& address) const {
    const Argument& argument = arguments_[pointer];
    if (!argument.items) return argument.value.buffer();
    return address.depends_on(isa::on_tile | isa::on_repeat | isa::on_data) ? std::nullopt : address.buffer();
  }

 private:
  /// Checks that an argument has `depth` levels of list. The rows of `T p[][n]` may have braces of their own.
  Argument conform(const Argument& argument, const isa::KernelParameter& parameter, int depth) const {
    if ((depth > 0) != argument.items.has_value()) {
      throw base::Error("call", argument.span,
                        fmt::format("{} takes {} here", base::quote(parameter.name),
                                    depth > 0 ? "a list" : "one value, and not a list,"),
                        {{"it is declared here", parameter.span}});
    }
    if (depth == 0) return {.value = value_of(argument, parameter), .span = argument.span};
    Argument list{.items = std::vector<Argument>(), .span = argument.span};
    for (const Argument& item : *argument.items) {
      const bool is_row = depth == 1 && item.items;
      Argument part = conform(item, parameter, is_row ? 1 : depth - 1);
      if (is_row) {
        list.items->insert(list.items->end(), part.items->begin(), part.items->end());
      } else {
        list.items->push_back(std::move(part));
      }
    }
    return list;
  }

  isa::Formula value_of(const Argument& argument, const isa::KernelParameter& parameter) const {
    if (parameter.kind == isa::KernelParameter::Kind::Scalar) return argument.value.without_buffer();
    const std::optional<isa::BufferId> id = argument.value.buffer();
    if (!id) return argument.value;
    const isa::Buffer& buffer = program_[*id];
    if (buffer.scratch && parameter.list_depth > 0) {
      base::fail("call", argument.span,
                 "{} is scratch, and its lifetime cannot be followed through a list of pointers",
                 base::quote(buffer.name));
    }
    // A ring's code is the kernel's to add.
    return argument.value - isa::Base{0, buffer.base().circular_code}.encode();
  }

  isa::Formula subscript(const Argument& argument, std::span<const isa::Formula> indices,
                         const isa::Formula::Node& leaf) const {
    if (indices.empty()) return argument.value;
    std::vector<isa::Formula> items;
    for (const Argument& item : *argument.items) items.push_back(subscript(item, indices.subspan(1), leaf));
    const std::string& name = kernel_.parameters[leaf.which].name;
    if (items.empty()) {
      base::fail("call", argument.span, "the kernel reads {}, and the list is empty", base::quote(name));
    }
    const isa::Formula index = indices[0].within(
        {0, std::ssize(items) - 1}, fmt::format("the index into the list {}", base::quote(name)), leaf.span);
    return isa::Formula::pick(index, std::move(items), leaf.span);
  }

  const isa::Kernel& kernel_;
  const isa::Program& program_;
  std::vector<Argument> arguments_;
};

/// A count that is known now sizes the blocks. Any other leaves room for the most that the kernel allows.
void set_runs(const isa::KernelCommand& compiled, const CallBinder& binder, PendingCommand& pending) {
  const isa::Formula runs = binder.bind(compiled.runs);
  const int most = std::clamp(compiled.most_runs.value_or(1), 1, isa::max_runs);
  const isa::Formula checked = runs.within({1, most}, "the count of this foreach", compiled.command.span);
  if (checked.is_number()) {
    pending.command.runs = static_cast<int>(checked.evaluate({}));
  } else {
    // The kernel's own assertion says more about a constant that is out of range, so that one is left to it.
    pending.command.runs = runs.is_number() ? 1 : most;
    pending.unlinked.runs = checked;
  }
}

PendingCommand bind_command(const isa::KernelCommand& compiled, const CallBinder& binder) {
  PendingCommand pending{compiled.command, {}};
  auto& [command, unlinked] = pending;
  set_runs(compiled, binder, pending);
  unlinked.words = {command.block_words, command.span};
  for (const isa::ParameterFormula& parameter : compiled.parameters) {
    unlinked.set(parameter.parameter.number, binder.bind(parameter.value) & 0xFFFF, command.span);
  }
  for (const isa::Assertion& assertion : compiled.assertions) {
    unlinked.assertions.push_back(binder.bind(assertion));
  }
  for (std::size_t n = 0; n < command.body.size(); ++n) {
    isa::Statement& statement = command.body[n];
    const std::optional<isa::MemoryOperand> operand = isa::memory_operand(statement.instruction);
    if (!operand) continue;
    const ParameterUse& use = unlinked.uses.emplace_back(ParameterUse{.field = ParameterUse::Field::Base,
                                                                      .width = 2,
                                                                      .span = statement.span,
                                                                      .named = operand->base,
                                                                      .statement = n});
    if (compiled.pointers[n]) statement.buffer = binder.owner(*compiled.pointers[n], unlinked.value_of(use));
  }
  return pending;
}

}  // namespace

std::vector<PendingCommand> instantiate(const isa::Kernel& kernel, std::span<const Argument> arguments,
                                        const isa::Program& program, base::Span span) {
  const CallBinder binder(kernel, arguments, program);
  std::vector<PendingCommand> commands;
  for (const isa::KernelCommand& compiled : kernel.commands) {
    isa::Command& command = commands.emplace_back(bind_command(compiled, binder)).command;
    command.continues_call = commands.size() > 1;
    command.origin->call = span;
  }
  return commands;
}

}  // namespace vcop::link
