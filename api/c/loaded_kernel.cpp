#include "api/c/loaded_kernel.hpp"

#include <algorithm>

#include "driver/reach.hpp"

namespace vcop::runtime {
namespace {

/// The formula of a base adds the ring's code to the pointer and an offset. With a null pointer and small
/// scalars, the code is all that reaches the high bits.
int circular_code_of(const isa::Kernel& kernel, const isa::KernelCommand& command, isa::PReg base) {
  const auto high = std::ranges::find(command.parameters, base.next(), &isa::ParameterFormula::parameter);
  for (std::int64_t scalar = 0; high != command.parameters.end() && scalar < isa::lane_count; ++scalar) {
    const auto read = [&](const isa::Reference& leaf) {
      const bool is_pointer = leaf.source == isa::on_argument &&
                              kernel.parameters[leaf.which].kind == isa::KernelParameter::Kind::Pointer;
      return is_pointer ? 0 : scalar;
    };
    try {
      return static_cast<int>((high->value.evaluate({.read = read}) + 8) >> 4 & 15);
    } catch (const base::Error&) {
      continue;  // the offset divides by something that this scalar makes 0
    }
  }
  return 0;
}

}  // namespace

isa::Parameters LoadedCommand::read_block(const std::uint16_t* block) const {
  isa::Parameters parameters;
  for (const isa::ParameterFormula& formula : compiled->parameters) {
    parameters.values[formula.parameter.number] =
        block[formula.parameter.number - isa::first_block_parameter];
  }
  return parameters;
}

LoadedKernel::LoadedKernel(isa::Kernel kernel, base::Source source)
    : compiled(std::move(kernel)), program(std::make_shared<isa::Program>()) {
  program->source = std::move(source);
  for (const isa::KernelCommand& each : compiled.commands) {
    LoadedCommand& loaded = commands.emplace_back(LoadedCommand{&each, each.command});
    loaded.command.runs = each.most_runs.value_or(1);
    for (std::size_t n = 0; n < each.command.body.size(); ++n) {
      const isa::Instruction& instruction = each.command.body[n].instruction;
      const std::optional<isa::MemoryOperand> operand = isa::memory_operand(instruction);
      const std::optional<std::uint32_t> pointer = each.pointers[n];
      if (!operand || !pointer) continue;
      loaded.accessors.push_back({n, operand->base, *pointer, circular_code_of(compiled, each, operand->base),
                                  isa::is_store(instruction),
                                  static_cast<isa::BufferId>(program->buffers.size())});
      program->buffers.push_back({.name = compiled.parameters[*pointer].name, .shape = {0}});
    }
  }
}

base::Error LoadedKernel::error(std::string_view name, std::uint32_t parameter, const std::string& problem,
                                std::vector<base::Remark> notes) const {
  const isa::KernelParameter& declared = compiled.parameters[parameter];
  return {name, declared.span,
          fmt::format("in the kernel '{}', '{}' {}", compiled.name, declared.name, problem),
          std::move(notes)};
}

base::Error LoadedKernel::block_error(std::string_view name, const std::string& problem,
                                      std::vector<base::Remark> notes) const {
  return {name, compiled.span,
          fmt::format("the parameter block of the kernel '{}', 'pblock', {}", compiled.name, problem),
          std::move(notes)};
}

}  // namespace vcop::runtime
