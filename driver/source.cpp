#include "driver/source.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/words.hpp"
#include "driver/arrays.hpp"
#include "driver/file_cache.hpp"
#include "driver/inputs.hpp"
#include "driver/kernel/compile.hpp"

namespace vcop::driver {
namespace {

/// One row or one column of text is a matrix, but also a flat list.
bool may_be_flat(const io::Data& data) {
  return data.kind == io::Data::Kind::Text && std::ranges::count(data.array.shape(), 1) != 0;
}

/// Throws if an image whose height and width were taken has more to it than grey.
void require_grey(const std::string& name, const io::Data& data) {
  const base::Shape& shape = data.array.shape();
  if (data.kind == io::Data::Kind::Image && shape.size() == 3) {
    io::fit(data, data.array.type(), {shape[0], shape[1]}, fmt::format("'{}'", name));
  }
}

struct Attempt : assembler::Result {
  std::set<std::string> planes;  ///< the inputs that were asked for a height and a width
  base::Diagnostics data_warnings;
};

/// Raw bytes set a length only if `earlier` is there to give the type of their buffer.
Attempt assemble(const base::SourceFile& source, const Request& request, const Inputs& inputs,
                 bool lists_are_flat, const isa::Program* earlier = nullptr) {
  assembler::Options options = assembler_options(request);
  FileCache& files = *request.files;
  base::Diagnostics warnings;
  const auto add_warnings = [&warnings](const base::Diagnostics& more) {
    for (const base::Diagnostic& warning : more) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
  };
  options.read_contents = [&](const std::string& path, const isa::Buffer& buffer) {
    return with_place_in_cause([&] {
      add_warnings(warnings_of(files.data(path)));
      return to_contents(files.data(path), buffer);
    });
  };
  std::set<std::string> planes;
  options.supplied_shape = [&](const std::string& name, std::size_t rank) -> std::optional<base::Shape> {
    const auto input = inputs.find(name);
    if (input == inputs.end() || (lists_are_flat && rank > 1 && may_be_flat(input->second))) {
      return std::nullopt;
    }
    if (rank == 2) planes.insert(name);
    if (rank == 2) add_warnings(warnings_of(input->second, true));
    const std::optional<isa::BufferId> id = earlier != nullptr ? earlier->find_buffer(name) : std::nullopt;
    return io::shape_for_rank(input->second, rank, id ? std::optional((*earlier)[*id].type) : std::nullopt);
  };
  assembler::Result result = assembler::assemble(source, options);
  return {std::move(result), std::move(planes), std::move(warnings)};
}

bool shape_fits(const isa::Program& program, const Inputs::value_type& input) {
  const std::optional<isa::BufferId> id = program.find_buffer(input.first);
  if (!id) return true;
  const isa::Buffer& buffer = program[*id];
  const base::ElementType type = buffer.type;
  return io::shape_fits(input.second, type, buffer.shape) ||
         io::shape_fits(input.second, type, buffer.saved_shape());
}

bool fits_all(const assembler::Result& result, const Inputs& inputs) {
  return result.program && shapes_fit(*result.program, inputs);
}

Attempt assemble_to_fit(const base::SourceFile& source, const Request& request, const Inputs& inputs) {
  Attempt result = assemble(source, request, inputs, false);
  // A dump also fits with one word to an element, which a default length may allow by chance.
  const auto sets_length = [&](const io::Data& data) {
    return data.kind == io::Data::Kind::Words ||
           (data.kind == io::Data::Kind::Raw && !fits_all(result, inputs));
  };
  if (result.program && std::ranges::any_of(inputs, sets_length, &Inputs::value_type::second)) {
    result = assemble(source, request, inputs, false, &*result.program);
  }
  if (!fits_all(result, inputs) && std::ranges::any_of(inputs, may_be_flat, &Inputs::value_type::second)) {
    Attempt flat = assemble(source, request, inputs, true);
    if (fits_all(flat, inputs)) result = std::move(flat);
  }
  return result;
}

/// Those of the caller's arguments that keep the inputs from fitting, as NAME=VALUE. Empty if they are not
/// why.
std::vector<std::string> conflicting_arguments(const base::SourceFile& source, const Request& request,
                                               const Inputs& inputs) {
  Request trial = request;
  trial.arguments.clear();
  if (request.arguments.empty() || !fits_all(assemble_to_fit(source, trial, inputs), inputs)) return {};
  std::vector<std::string> culprits;
  for (const auto& [name, value] : request.arguments) {
    trial.arguments = {{name, value}};
    const Attempt result = assemble_to_fit(source, trial, inputs);
    if (result.program && !shapes_fit(*result.program, inputs)) {
      culprits.push_back(fmt::format("{}={}", name, value));
    }
  }
  return culprits;
}

/// The error of an input that does not fit only because of an argument. Other misfits are left to the run.
std::optional<base::Diagnostic> find_conflict(const base::SourceFile& source, const Request& request,
                                              const Inputs& inputs, const isa::Program& program) {
  const auto misfit =
      std::ranges::find_if_not(inputs, [&](const auto& input) { return shape_fits(program, input); });
  if (misfit == inputs.end() || misfit->second.kind == io::Data::Kind::Raw) return std::nullopt;
  const std::vector<std::string> culprits = conflicting_arguments(source, request, inputs);
  if (culprits.empty()) return std::nullopt;
  try {
    to_contents(misfit->second, program[find_buffer(program, misfit->first)]);
  } catch (const base::Error& error) {
    base::Diagnostic diagnostic = error.diagnostic();
    diagnostic.notes = {
        {.message =
             fmt::format("it fits without {}: an input's shape sets only the arguments that are not given",
                         base::listed(culprits)),
         .remedy = {base::Remedy::Kind::DropArguments, culprits}}};
    return diagnostic;
  }
  return std::nullopt;
}

}  // namespace

bool shapes_fit(const isa::Program& program, const Inputs& inputs) {
  return std::ranges::all_of(inputs, [&](const auto& input) { return shape_fits(program, input); });
}

assembler::Options assembler_options(const Request& request) {
  assembler::Options options{request.arguments, request.include_folders};
  options.cores = static_cast<int>(request.cores.value_or(1));
  kernelc::Options for_imports = compiler_options(request);
  options.read_source = for_imports.read_source;
  options.compile = [for_imports](const assembler::Import& imported) mutable {
    for_imports.macros = imported.macros;
    return kernelc::compile(imported.file, for_imports, imported.source, imported.reporter).kernels;
  };
  return options;
}

assembler::Result assemble_source(const base::SourceFile& source, const Request& request,
                                  const Inputs& inputs) {
  Attempt result = assemble_to_fit(source, request, inputs);
  if (result.program) {
    if (const auto conflict = find_conflict(source, request, inputs, *result.program)) {
      return {std::nullopt, {*conflict}};
    }
  } else {
    // What follows from the size of an image is beside the point if no size of it would do.
    for (const std::string& name : result.planes) require_grey(name, inputs.at(name));
  }
  result.diagnostics.insert(result.diagnostics.begin(), result.data_warnings.begin(),
                            result.data_warnings.end());
  return {std::move(result.program), std::move(result.diagnostics)};
}

}  // namespace vcop::driver
