#include "driver/kernel/compile.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asm/limits.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "driver/file_cache.hpp"
#include "io/number.hpp"

namespace vcop::driver {
namespace {

using ParameterKind = isa::KernelParameter::Kind;

isa::Kernel choose_kernel(std::vector<isa::Kernel> kernels, const Request& request) {
  const std::optional<std::string>& wanted = request.kernel.name;
  const auto found = wanted ? std::ranges::find(kernels, *wanted, &isa::Kernel::name) : kernels.begin();
  if (wanted ? found != kernels.end() : kernels.size() == 1) return std::move(*found);

  std::vector<base::Remark> notes{{"choose one of these", base::Remedy{base::Remedy::Kind::ChooseKernel}}};
  for (const isa::Kernel& kernel : kernels) notes.emplace_back(signature(kernel));
  if (!wanted) {
    throw base::Error("missing-kernel", {request.path},
                      fmt::format("the file has {} kernels", kernels.size()), notes);
  }
  throw base::Error("unknown-kernel", {request.path},
                    fmt::format("the file has no kernel called {}{}", base::quote(*wanted),
                                base::suggestion(*wanted, base::names_in(kernels, &isa::Kernel::name))),
                    notes);
}

/// Throws unless a definition that the preprocessor did not use is for a scalar parameter.
void check_is_argument(const std::string& name, const isa::Kernel& kernel) {
  const auto parameter = std::ranges::find(kernel.parameters, name, &isa::KernelParameter::name);
  if (parameter == kernel.parameters.end()) {
    throw base::Error(
        "unknown-argument", kernel.span,
        fmt::format("{} is neither a parameter of '{}' nor a macro that the file uses{}", base::quote(name),
                    kernel.name,
                    base::suggestion(name, base::names_in(kernel.parameters, &isa::KernelParameter::name))),
        {"the kernel is " + signature(kernel)});
  }
  if (parameter->kind != ParameterKind::Pointer) return;
  throw base::Error("bad-argument", parameter->span,
                    fmt::format("'{}' is a vector pointer, so it takes data", name),
                    {{"supply it", base::Remedy{base::Remedy::Kind::SupplyInput, {name}}}});
}

/// Commas part the items of a list, and semicolons its rows.
link::Argument parse_argument(std::string_view text, int depth, const isa::KernelParameter& parameter) {
  if (depth == 0) {
    const io::Number number = io::parse_number(base::trimmed(text));
    if (number.status == io::Number::Status::Integer) return {.value = number.value, .span = parameter.span};
    base::fail("bad-argument", parameter.span, "'{}' takes {}, and {} is not an integer", parameter.name,
               parameter.list_depth == 0 ? "one integer" : "a list such as 1,2,3", base::quote(text));
  }
  std::vector<link::Argument> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(depth == 1 ? ",;" : ";", start), text.size());
    items.push_back(parse_argument(text.substr(start, end - start), depth - 1, parameter));
    start = end + 1;
  }
  return {.items = std::move(items), .span = parameter.span};
}

}  // namespace

std::map<std::string, std::string> definitions_of(const Request& request) {
  std::map<std::string, std::string> definitions = request.kernel.definitions;
  for (const auto& [name, number] : request.arguments) definitions.emplace(name, std::to_string(number));
  return definitions;
}

kernelc::Options compiler_options(const Request& request) {
  return {.include_folders = request.include_folders,
          .read_source =
              [files = request.files](const std::string& path) {
                return with_place_in_cause([&] { return files->text(path); });
              },
          .schedule = request.kernel.schedule};
}

isa::Kernel compile_kernel(const base::SourceFile& file, const Request& request, base::Source& source,
                           base::Reporter& reporter) {
  const std::map<std::string, std::string> definitions = definitions_of(request);
  kernelc::Options options = compiler_options(request);
  options.macros = definitions;
  if (!definitions.empty()) {
    for (const isa::Kernel& kernel : kernelc::signatures(file, options)) {
      for (const isa::KernelParameter& parameter : kernel.parameters) options.macros.erase(parameter.name);
    }
  }
  kernelc::Compilation compilation = kernelc::compile(file, options, source, reporter);
  if (compilation.kernels.empty()) throw base::FollowOn{};

  isa::Kernel kernel = choose_kernel(std::move(compilation.kernels), request);
  for (const auto& definition : definitions) {
    if (compilation.used_macros.contains(definition.first)) continue;
    reporter.attempt([&] { check_is_argument(definition.first, kernel); });
  }
  return kernel;
}

LoadedKernels load_kernels(Request request, const std::map<std::string, std::string>& macros) {
  if (!request.files) request.files = std::make_shared<FileCache>();
  const base::SourceFile file(
      request.path,
      base::decode_text(request.files->bytes(request.path, assembler::max_source_bytes), request.path));
  kernelc::Options options = compiler_options(request);
  options.macros = macros;
  LoadedKernels loaded;
  isa::KernelLibrary& library = loaded.library;
  base::Reporter reporter(library.source, "compiler");
  loaded.diagnostics = reporter.collect(
      [&] { library.kernels = kernelc::compile(file, options, library.source, reporter).kernels; });
  std::erase_if(loaded.diagnostics,
                [policy = base::WarningPolicy{request.silenced}](const base::Diagnostic& diagnostic) {
                  return policy.silences(diagnostic);
                });
  return loaded;
}

std::vector<std::string> missing_arguments(const isa::Kernel& kernel, const Request& request) {
  const std::map<std::string, std::string> definitions = definitions_of(request);
  std::vector<std::string> names;
  for (const isa::KernelParameter& parameter : kernel.parameters) {
    if (parameter.kind == ParameterKind::Scalar && !definitions.contains(parameter.name)) {
      names.push_back(parameter.name);
    }
  }
  return names;
}

std::vector<link::Argument> scalar_arguments(const isa::Kernel& kernel, const Request& request) {
  const std::map<std::string, std::string> definitions = definitions_of(request);
  std::vector<link::Argument> arguments;
  for (const isa::KernelParameter& parameter : kernel.parameters) {
    const auto given = definitions.find(parameter.name);
    const bool has_value = parameter.kind == ParameterKind::Scalar && given != definitions.end();
    arguments.push_back(has_value ? parse_argument(given->second, parameter.list_depth, parameter)
                                  : link::Argument{.span = parameter.span});
  }
  return arguments;
}

}  // namespace vcop::driver
