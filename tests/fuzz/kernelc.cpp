// Any text is either refused with an error that has a place, or gives kernels whose commands are legal and
// whose formulas can be evaluated.

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "isa/legality.hpp"
#include "kernelc/compile.hpp"

namespace {

using namespace vcop;

void check_command(const isa::KernelCommand& compiled, const base::Source& source) {
  base::Diagnostics found;
  isa::check_body(compiled.command, source, found);
  if (base::has_errors(found)) std::abort();
  const isa::Environment environment{.read = [](const isa::Reference& leaf) { return 8 + leaf.which; }};
  for (const auto& [parameter, value] : compiled.parameters) {
    if (parameter.number >= isa::first_block_parameter + compiled.command.block_size()) std::abort();
    try {
      value.evaluate(environment);
    } catch (const base::Error& error) {
      // C's arithmetic wraps, so no formula may overflow.
      if (error.name == "expression-overflow") std::abort();
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  kernelc::Options options{.macros = {{"GIVEN", "3"}}};
  options.read_source = [&](const std::string& path) {
    return path == "self" ? std::optional(text) : std::nullopt;
  };
  base::Source source;
  base::Reporter reporter(source, "compiler");
  const kernelc::Compilation result = kernelc::compile({"fuzz.k", text}, options, source, reporter);
  const base::Diagnostics diagnostics = reporter.take();
  if (result.kernels.empty() != base::has_errors(diagnostics)) std::abort();
  for (const base::Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.place.line < 1 || diagnostic.message.empty()) std::abort();
  }
  for (const isa::Kernel& kernel : result.kernels) {
    for (const isa::KernelCommand& command : kernel.commands) check_command(command, source);
  }
  return 0;
}
