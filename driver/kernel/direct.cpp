#include "driver/kernel/direct.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "driver/kernel/buffers.hpp"
#include "driver/kernel/compile.hpp"
#include "driver/kernel/placement.hpp"
#include "link/linker.hpp"

namespace vcop::driver {
namespace {

void check_callable(const isa::Kernel& kernel, const Request& request) {
  for (const isa::KernelParameter& parameter : kernel.parameters) {
    if (parameter.kind != isa::KernelParameter::Kind::Pointer || parameter.list_depth == 0) continue;
    throw base::Error(
        "needs-driver", parameter.span,
        fmt::format("'{}' is a list of pointers, so the kernel cannot run by itself", parameter.name),
        {"call it from a driver in assembly, which 'vcop new' writes"});
  }
  std::vector<std::string> missing = missing_arguments(kernel, request);
  if (missing.empty()) return;
  const std::string message = fmt::format("'{}' needs {} for {}", kernel.name,
                                          missing.size() == 1 ? "a value" : "values", base::listed(missing));
  const char* advice = missing.size() == 1 ? "set it" : "set them";
  throw base::Error("missing-argument", kernel.span, message,
                    {{advice, base::Remedy{base::Remedy::Kind::SetArgument, std::move(missing)}},
                     "the kernel is " + signature(kernel)});
}

/// The program has its buffers, with their addresses, and gains the call.
void link_call(const isa::Kernel& kernel, std::vector<link::Argument> arguments, const Survey& survey,
               isa::Program& program, base::Reporter& reporter) {
  link::UnlinkedProgram unlinked{program, reporter};
  link::MemoryLayout layout(unlinked);
  for (std::size_t n = 0; n < program.buffers.size(); ++n) {
    const auto id = static_cast<isa::BufferId>(n);
    const isa::Buffer& buffer = program[id];
    layout.place(id, buffer.region(), buffer.address - isa::info(buffer.region()).start);
    arguments[survey.pointers[n].parameter].value = isa::Formula(buffer.address).naming(id);
  }
  for (std::size_t n = 0; n < arguments.size(); ++n) {
    const isa::KernelParameter& parameter = kernel.parameters[n];
    if (parameter.kind != isa::KernelParameter::Kind::Scalar || parameter.list_depth != 0) continue;
    program.constants.push_back(
        {parameter.name, extend(arguments[n].value.evaluate({}), parameter.type), true});
  }
  for (link::PendingCommand& pending : link::instantiate(kernel, arguments, program)) {
    program.steps.emplace_back(std::move(pending.command));
    unlinked.commands.push_back(std::move(pending.unlinked));
  }
  link::link(unlinked, layout);
}

void build_call(const base::SourceFile& file, const Request& request, const Inputs& inputs,
                const Inputs& expected, isa::Program& program, base::Reporter& reporter) {
  const isa::Kernel kernel = compile_kernel(file, request, program.source, reporter);
  check_callable(kernel, request);
  std::vector<link::Argument> arguments = scalar_arguments(kernel, request);
  const Survey survey = survey_call(kernel, arguments);
  program.buffers = make_buffers(kernel, survey, request.kernel, inputs, expected, reporter);
  if (reporter.failed()) return;
  place_buffers(program.buffers, survey, request.kernel.places);
  link_call(kernel, std::move(arguments), survey, program, reporter);
}

}  // namespace

Loaded load_kernel(const base::SourceFile& file, const Request& request, const Inputs& inputs,
                   const Inputs& expected) {
  auto program = std::make_shared<isa::Program>();
  program->cores = static_cast<int>(request.cores.value_or(1));
  base::Reporter reporter(program->source, "compiler");
  base::Diagnostics diagnostics =
      reporter.collect([&] { build_call(file, request, inputs, expected, *program, reporter); });
  if (base::has_errors(diagnostics)) program.reset();
  return {std::move(program), std::move(diagnostics)};
}

}  // namespace vcop::driver
