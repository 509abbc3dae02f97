// Any text is either refused with an error that has a place, or gives a legal program whose disassembly
// assembles too.

#include <cstdint>
#include <cstdlib>
#include <string>

#include "asm/assemble.hpp"
#include "isa/legality.hpp"
#include "isa/print/disassemble.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vcop;
  const std::string text(data, data + size);
  assembler::Options options;
  options.read_source = [&](const std::string& path) {
    return path == "self" ? std::optional(text) : std::nullopt;
  };
  options.supplied_shape = [](const std::string& buffer, std::size_t rank) {
    return buffer == "src" ? std::optional(base::Shape(rank, 8)) : std::nullopt;
  };
  const assembler::Result result = assembler::assemble({"fuzz.vasm", text}, options);
  if (result.program.has_value() == base::has_errors(result.diagnostics)) std::abort();
  for (const base::Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.place.line < 1 || diagnostic.message.empty()) std::abort();
  }
  if (!result.program) return 0;
  if (base::has_errors(isa::check(*result.program))) std::abort();
  const assembler::Result again = assembler::assemble({"again.vasm", isa::disassemble(*result.program)}, {});
  if (!again.program && again.diagnostics.back().name != "limit") std::abort();
  return 0;
}
