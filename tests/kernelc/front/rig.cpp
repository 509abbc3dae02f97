#include "tests/kernelc/front/rig.hpp"

#include <optional>

#include <fmt/format.h>

namespace vcop::front_tests {

std::vector<std::string> Compiled::lines() const {
  std::vector<std::string> result;
  result.reserve(diagnostics.size());
  for (const base::Diagnostic& d : diagnostics)
    result.push_back(fmt::format("{}:{}: {}: {}", d.place.line, d.place.column, d.name, d.message));
  return result;
}

Compiled compile_file(const std::string& text, const std::map<std::string, std::string>& headers,
                      kernelc::Options options) {
  options.read_source = [&](const std::string& path) {
    const auto found = headers.find(path);
    return found == headers.end() ? std::nullopt : std::optional(found->second);
  };
  base::Source source;
  base::Reporter reporter(source, "compiler");
  Compiled result{kernelc::compile({"main.k", text}, options, source, reporter)};
  result.diagnostics = reporter.take();
  return result;
}

std::string kernel_with(const std::string& body) {
  return "void f(__vptr_int16 a, __vptr_int16 b, __vptr_int32 w, __vptr_uint8 u, int n) { __vector x, y, "
         "z;\n" +
         body + "\n}\n";
}

std::string in_loop(const std::string& statements) {
  return "for (int i = 0; i < n; i++) { __agen g = i * 16; " + statements + " }";
}

Call call(const isa::Kernel& kernel, const Arguments& arguments, std::size_t command, std::int64_t repeat) {
  isa::Environment environment{.repeat = repeat};
  environment.read = [&](const isa::Reference& leaf) {
    if (leaf.source == isa::on_memory) return leaf.subscripts[0] & 0xFF;
    const auto given = arguments.find(kernel.parameters[leaf.which].name);
    std::int64_t element = 0;
    for (const std::int64_t subscript : leaf.subscripts) element = 100 * element + subscript;
    return (given == arguments.end() ? 0x1000 * (leaf.which + 1) : given->second) + element;
  };
  Call result;
  for (const auto& [parameter, value] : kernel.commands.at(command).parameters) {
    result.parameters.values[parameter.number] = static_cast<std::uint16_t>(value.evaluate(environment));
  }
  for (const isa::Assertion& assertion : kernel.commands[command].assertions) {
    if (assertion.holds.evaluate(environment) == 0)
      result.failed_assertions.push_back(assertion.name + ": " + assertion.message(environment));
  }
  return result;
}

}  // namespace vcop::front_tests
