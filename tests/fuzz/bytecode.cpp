// Any bytes are either refused, or give a program that can be printed, saved, and run alike on both engines.

#include <cstdlib>
#include <memory>

#include "emu/sequencer.hpp"
#include "isa/bytecode/file.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/print/listing.hpp"
#include "tests/support/reseal.hpp"

namespace vcop::fuzz {
namespace {

/// A few bytes can ask for a gigabyte, or a million tiles. That is legal, but too slow to fuzz.
bool is_small(const isa::Program& program) {
  std::int64_t work = 0;
  for (const isa::Buffer& buffer : program.buffers) work += buffer.bytes();
  for (const isa::Step& step : program.steps) {
    if (const auto* block = std::get_if<isa::TileBlock>(&step)) work += 1024 * block->tile_count();
  }
  return work < 1 << 20;
}

std::unique_ptr<emu::Sequencer> run_on(emu::Engine engine,
                                       const std::shared_ptr<const isa::Program>& program) {
  auto run =
      std::make_unique<emu::Sequencer>(program, emu::Settings{.engine = engine, .max_iterations = 5000});
  run->run();
  return run;
}

void try_bytecode(std::vector<std::uint8_t> bytes) {
  isa::Decoded decoded = isa::decode_program(test_support::resealed(std::move(bytes)), "input.vbc");
  if (decoded.program.has_value() == base::has_errors(decoded.diagnostics)) std::abort();
  if (!decoded.program || !is_small(*decoded.program)) return;
  const auto program = std::make_shared<const isa::Program>(std::move(*decoded.program));

  const isa::Decoded again = isa::decode_program(isa::encode_program(*program), "again.vbc");
  if (!again.program || isa::disassemble(*again.program) != isa::disassemble(*program)) std::abort();
  if (isa::listing(*program).empty()) std::abort();

  const auto reference = run_on(emu::Engine::Reference, program);
  const auto fast = run_on(emu::Engine::Auto, program);
  if (fast->machine() != reference->machine() || fast->diagnostics() != reference->diagnostics() ||
      fast->totals().cycles != reference->totals().cycles) {
    std::abort();
  }
}

}  // namespace
}  // namespace vcop::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  vcop::fuzz::try_bytecode({data, data + size});
  return 0;
}
