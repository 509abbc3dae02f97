#include "driver/load.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asm/limits.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/warning.hpp"
#include "base/words.hpp"
#include "driver/file_cache.hpp"
#include "driver/source.hpp"
#include "isa/bytecode/file.hpp"

namespace vcop::driver {
namespace {

bool names_bytecode(std::string_view path) {
  constexpr std::string_view extension = ".vbc";
  return path.size() >= extension.size() &&
         std::ranges::equal(path.substr(path.size() - extension.size()), extension, base::same_letter);
}

Loaded to_loaded(std::optional<isa::Program> program, base::Diagnostics diagnostics) {
  return {program ? std::make_shared<const isa::Program>(std::move(*program)) : nullptr,
          std::move(diagnostics)};
}

Loaded load_source(std::span<const std::uint8_t> bytes, const Request& request, const Inputs& inputs) {
  const base::SourceFile source(request.path, base::decode_text(bytes, request.path));
  assembler::Result result = assemble_source(source, request, inputs);
  return to_loaded(std::move(result.program), std::move(result.diagnostics));
}

Loaded load_bytecode(std::span<const std::uint8_t> bytes, const Request& request) {
  if (!request.arguments.empty()) {
    throw base::Error(
        "fixed-argument", {request.path},
        fmt::format("cannot set '{}': bytecode holds only numbers", request.arguments.begin()->first),
        {"assemble the source again, with that value"});
  }
  isa::Decoded decoded = isa::decode_program(bytes, request.path);
  return to_loaded(std::move(decoded.program), std::move(decoded.diagnostics));
}

Loaded load_file(const Request& request, const Inputs& inputs) {
  const bool is_named = names_bytecode(request.path);
  const std::vector<std::uint8_t>& bytes =
      request.files->bytes(request.path, is_named ? io::max_data_bytes : assembler::max_source_bytes);
  if (is_named || isa::is_bytecode(bytes)) return load_bytecode(bytes, request);
  return load_source(bytes, request, inputs);
}

}  // namespace

Loaded load(Request request, const Inputs& inputs) {
  if (!request.files) request.files = std::make_shared<FileCache>();
  try {
    Loaded loaded = request.text ? load_source(base::as_bytes(*request.text), request, inputs)
                                 : load_file(request, inputs);
    std::erase_if(loaded.diagnostics, [&](const base::Diagnostic& diagnostic) {
      const std::optional<base::Warning> warning = base::find_warning(diagnostic.name);
      return diagnostic.severity == base::Severity::Warning && warning && request.silenced.contains(*warning);
    });
    return loaded;
  } catch (const base::Error& error) {
    return {nullptr, {error.diagnostic()}};
  }
}

}  // namespace vcop::driver
