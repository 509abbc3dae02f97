#include "driver/load.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asm/limits.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/warning.hpp"
#include "base/words.hpp"
#include "driver/file_cache.hpp"
#include "driver/kernel/direct.hpp"
#include "driver/source.hpp"
#include "isa/bytecode/file.hpp"
#include "isa/cores.hpp"

namespace vcop::driver {
namespace {

Loaded to_loaded(std::optional<isa::Program> program, base::Diagnostics diagnostics) {
  return {program ? std::make_shared<const isa::Program>(std::move(*program)) : nullptr,
          std::move(diagnostics)};
}

/// Assembly and bytecode say for themselves what a KernelRequest would.
void refuse_kernel_options(const Request& request) {
  const KernelRequest& kernel = request.kernel;
  if (kernel.name || !kernel.shapes.empty() || !kernel.places.empty()) {
    base::fail("usage", {request.path}, "{} can be given only for a Kernel-C file",
               kernel.name             ? "a kernel"
               : kernel.places.empty() ? "a shape"
                                       : "a place");
  }
  for (const auto& [name, text] : kernel.definitions) {
    if (request.arguments.contains(name)) continue;
    base::fail("usage", {request.path}, "the argument {} takes a 64-bit integer, not {}", base::quote(name),
               base::quote(text));
  }
}

Loaded load_source(std::span<const std::uint8_t> bytes, const Request& request, const Inputs& inputs,
                   const Inputs& expected) {
  const base::SourceFile source(request.path, base::decode_text(bytes, request.path));
  if (is_kernel_c(request)) return load_kernel(source, request, inputs, expected);
  refuse_kernel_options(request);
  assembler::Result result = assemble_source(source, request, inputs);
  return to_loaded(std::move(result.program), std::move(result.diagnostics));
}

Loaded load_bytecode(std::span<const std::uint8_t> bytes, const Request& request) {
  refuse_kernel_options(request);
  if (!request.arguments.empty()) {
    throw base::Error(
        "fixed-argument", {request.path},
        fmt::format("cannot set '{}': bytecode holds only numbers", request.arguments.begin()->first),
        {"assemble the source again, with that value"});
  }
  isa::Decoded decoded = isa::decode_program(bytes, request.path);
  if (decoded.program && request.cores && *request.cores != decoded.program->cores) {
    throw base::Error("fixed-argument", {request.path},
                      fmt::format("cannot run on {}: this bytecode is for {}",
                                  base::counted(*request.cores, "core"), decoded.program->cores),
                      {"assemble the source again, for that many"});
  }
  return to_loaded(std::move(decoded.program), std::move(decoded.diagnostics));
}

Loaded load_file(const Request& request, const Inputs& inputs, const Inputs& expected) {
  const bool is_named = base::has_suffix(request.path, ".vbc");
  const std::vector<std::uint8_t>& bytes =
      request.files->bytes(request.path, is_named ? io::max_data_bytes : assembler::max_source_bytes);
  if (is_named || isa::is_bytecode(bytes)) return load_bytecode(bytes, request);
  return load_source(bytes, request, inputs, expected);
}

void warn_of_idle_cores(Loaded& loaded, const Request& request) {
  if (!loaded.program || isa::running_cores(*loaded.program) == loaded.program->cores) return;
  loaded.diagnostics.push_back(
      {.name = std::string(name(base::Warning::OneCore)),
       .severity = base::Severity::Warning,
       .place = {request.path},
       .message =
           fmt::format("the program has no SPLIT, CORE or .core, so of the {} cores it runs on core 0 alone",
                       loaded.program->cores),
       .notes = {{"add SPLIT to a .tiles block whose tiles do not depend on one another"}}});
}

}  // namespace

std::optional<isa::Region> find_memory(std::string_view name) {
  for (const isa::RegionInfo& memory : isa::regions) {
    if (base::same_word(name, memory.name) || base::same_word(name, isa::name(memory.port))) {
      return memory.region;
    }
  }
  return std::nullopt;
}

std::string memory_names() {
  std::vector<std::string> names = base::names_in(isa::regions, &isa::RegionInfo::name);
  names.insert(names.begin() + 1, {"IBUFL", "IBUFH"});
  return base::listed(names, "or");
}

bool is_kernel_c(const Request& request) {
  return request.text_is_kernel_c || base::has_suffix(request.path, ".k");
}

Loaded load(Request request, const Inputs& inputs, const Inputs& expected) {
  if (!request.files) request.files = std::make_shared<FileCache>();
  try {
    if (const std::int64_t cores = request.cores.value_or(1); cores < 1 || cores > isa::max_cores) {
      base::fail("usage", {}, "there may be 1 to {} cores, not {}", isa::max_cores, cores);
    }
    Loaded loaded = request.text ? load_source(base::as_bytes(*request.text), request, inputs, expected)
                                 : load_file(request, inputs, expected);
    warn_of_idle_cores(loaded, request);
    const base::WarningPolicy policy{request.silenced};
    std::erase_if(loaded.diagnostics, [&](const base::Diagnostic& found) { return policy.silences(found); });
    return loaded;
  } catch (const base::Error& error) {
    return {nullptr, {error.diagnostic()}};
  }
}

}  // namespace vcop::driver
