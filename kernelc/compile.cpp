// The phases in order: preprocess the file; then parse, lower and generate code for one kernel at a time.

#include "kernelc/compile.hpp"

#include <functional>
#include <map>
#include <utility>

#include "kernelc/ir.hpp"
#include "kernelc/lower/lower.hpp"
#include "kernelc/lower/parameter.hpp"
#include "kernelc/syntax/parse.hpp"
#include "kernelc/syntax/preprocess.hpp"

namespace vcop::kernelc {
namespace {

isa::Kernel signature(const ast::Kernel& kernel) {
  isa::Kernel result{.name = kernel.name.text, .span = kernel.name.span};
  for (const ast::Parameter& parameter : kernel.parameters) {
    result.parameters.push_back(classify(parameter).declared);
  }
  return result;
}

/// Runs the phases up to a limit or an error in the preprocessor. Returns whether they reached the end.
bool run_phases(base::Reporter& reporter, const std::function<void()>& phases) {
  try {
    return reporter.attempt(phases);
  } catch (const base::GiveUp&) {
    return false;
  }
}

}  // namespace

Compilation compile(const base::SourceFile& file, const Options& options, base::Source& source,
                    base::Reporter& reporter) {
  const Scheduling scheduling = options.schedule ? Scheduling::Reorder : Scheduling::SourceOrder;
  // A reporter of the compiler's own tells its errors from those that the caller has already had.
  base::Reporter own(source, "compiler");
  Compilation result;
  std::map<std::string, base::Span> names;
  const auto compile_kernel = [&](const ast::Kernel& kernel) {
    const auto [first, is_new] = names.emplace(kernel.name.text, kernel.name.span);
    if (!is_new) {
      own.add(base::Error("duplicate-name", kernel.name.span,
                          fmt::format("the file already has a kernel '{}'", kernel.name.text),
                          {{"it is here", first->second}}));
    }
    const std::optional<ir::Kernel> lowered = lower(kernel, own);
    isa::Kernel& compiled = result.kernels.emplace_back(signature(kernel));
    if (lowered) own.attempt([&] { compiled.commands = generate_code(*lowered, scheduling, own); });
  };
  run_phases(own, [&] {
    Preprocessed text = preprocess(file, options, GivenMacros::Everywhere, source, own);
    result.used_macros = std::move(text.used_macros);
    parse(text.tokens, own, compile_kernel);
  });
  if (own.failed()) result.kernels.clear();
  run_phases(reporter, [&] {
    for (base::Diagnostic& diagnostic : own.take()) reporter.add(std::move(diagnostic));
  });
  return result;
}

std::vector<isa::Kernel> signatures(const base::SourceFile& file, const Options& options) {
  base::Source source;
  base::Reporter reporter(source, "compiler");
  std::vector<isa::Kernel> kernels;
  run_phases(reporter, [&] {
    parse(preprocess(file, options, GivenMacros::InDirectives, source, reporter).tokens, reporter,
          [&](const ast::Kernel& kernel) {
            isa::Kernel& found = kernels.emplace_back(signature(kernel));
            found.span = {};
            for (isa::KernelParameter& parameter : found.parameters) parameter.span = {};
          });
  });
  return kernels;
}

}  // namespace vcop::kernelc
