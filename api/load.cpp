#include "api/load.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "api/arrays.hpp"
#include "api/error.hpp"
#include "asm/assemble.hpp"
#include "io/text.hpp"
#include "isa/bytecode/file.hpp"

namespace vcop::api {
namespace {

constexpr std::size_t max_source_bytes = std::size_t{16} << 20;

bool names_bytecode(std::string_view path) {
  constexpr std::string_view extension = ".vbc";
  return path.size() >= extension.size() &&
         std::ranges::equal(path.substr(path.size() - extension.size()), extension, isa::same_letter);
}

/// The assembler adds the place of the directive, so the cause must carry that of the file.
auto with_place(auto read) {
  try {
    return read();
  } catch (const io::Error& error) {
    const io::Place& place = error.place();
    const std::string line = place.line == 0 ? "" : fmt::format(":{}", place.line);
    throw std::runtime_error(fmt::format("{}{}: {}", place.file, line, error.what()));
  }
}

/// One row or one column of text is a matrix, but also a flat list.
bool may_be_flat(const io::Data& data) {
  return data.kind == io::Data::Kind::Text && std::ranges::count(data.array.shape(), 1) != 0;
}

assembler::Result assemble(const isa::SourceFile& source, const Request& request, const Inputs& inputs,
                           bool lists_are_flat) {
  assembler::Options options{request.arguments, request.include_folders};
  options.read_source = [](const std::string& path) -> std::optional<std::string> {
    if (::access(path.c_str(), F_OK) != 0) return std::nullopt;
    return with_place([&] { return io::read_text(path, max_source_bytes); });
  };
  options.read_contents = [](const std::string& path, const isa::Buffer& buffer) {
    return with_place([&] { return to_contents(io::read_data(path), buffer); });
  };
  options.supplied_shape = [&](const std::string& name, std::size_t rank) -> std::optional<isa::Shape> {
    const auto input = inputs.find(name);
    if (input == inputs.end() || (lists_are_flat && rank > 1 && may_be_flat(input->second)))
      return std::nullopt;
    return io::shape_for_rank(input->second, rank);
  };
  return assembler::assemble(source, options);
}

bool fits_all(const assembler::Result& result, const Inputs& inputs) {
  return result.program && shapes_fit(*result.program, inputs);
}

Loaded to_loaded(std::optional<isa::Program> program, isa::Diagnostics diagnostics) {
  return {program ? std::make_shared<const isa::Program>(std::move(*program)) : nullptr,
          std::move(diagnostics)};
}

Loaded load_source(const isa::SourceFile& source, const Request& request, const Inputs& inputs) {
  assembler::Result result = assemble(source, request, inputs, false);
  if (!fits_all(result, inputs) && std::ranges::any_of(inputs, may_be_flat, &Inputs::value_type::second)) {
    assembler::Result flat = assemble(source, request, inputs, true);
    if (fits_all(flat, inputs)) result = std::move(flat);
  }
  return to_loaded(std::move(result.program), std::move(result.diagnostics));
}

Loaded load_bytecode(std::span<const std::uint8_t> bytes, const Request& request) {
  if (!request.arguments.empty()) {
    throw io::Error(
        "fixed-argument", {request.path},
        fmt::format("cannot set '{}': bytecode holds only numbers", request.arguments.begin()->first),
        {"assemble the source again, with that value"});
  }
  isa::Decoded decoded = isa::decode_program(bytes, request.path);
  return to_loaded(std::move(decoded.program), std::move(decoded.diagnostics));
}

Loaded load_file(const Request& request, const Inputs& inputs) {
  const bool is_named = names_bytecode(request.path);
  const std::vector<std::uint8_t> bytes =
      io::read_bytes(request.path, is_named ? io::max_data_bytes : max_source_bytes);
  if (is_named || isa::is_bytecode(bytes)) return load_bytecode(bytes, request);
  return load_source({request.path, io::decode_text(bytes, request.path)}, request, inputs);
}

}  // namespace

bool shapes_fit(const isa::Program& program, const Inputs& inputs) {
  return std::ranges::all_of(inputs, [&](const Inputs::value_type& input) {
    const std::optional<isa::BufferId> id = program.find_buffer(input.first);
    if (!id) return true;
    const isa::Buffer& buffer = program[*id];
    const io::ElementType type = element_type(buffer.type);
    return io::shape_fits(input.second, type, buffer.shape) ||
           io::shape_fits(input.second, type, buffer.saved_shape());
  });
}

Loaded load(const Request& request, const Inputs& inputs) {
  try {
    Loaded loaded = request.text ? load_source({request.path, *request.text}, request, inputs)
                                 : load_file(request, inputs);
    std::erase_if(loaded.diagnostics, [&](const isa::Diagnostic& diagnostic) {
      const std::optional<isa::Warning> warning = isa::find_warning(diagnostic.name);
      return diagnostic.severity == isa::Severity::Warning && warning && request.silenced.contains(*warning);
    });
    return loaded;
  } catch (const io::Error& error) {
    return {nullptr, {to_diagnostic(error)}};
  }
}

}  // namespace vcop::api
