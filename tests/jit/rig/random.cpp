#include "tests/jit/rig/random.hpp"

#include <memory>

#include <fmt/format.h>

#include "isa/print/disassemble.hpp"
#include "tests/jit/rig/compare.hpp"
#include "tests/support/random_program.hpp"

namespace vcop::jit_tests {
namespace {

/// Each of these changes the code that is compiled. Their periods share no factor, so all mixtures come up.
emu::Settings settings_for(std::uint64_t seed) {
  emu::Settings settings;
  settings.timing = seed % 3 != 0;
  if (seed % 5 == 0) settings.silenced.bits = ~0U;
  if (seed % 7 == 0) settings.fill.byte = 0x93;
  if (seed % 31 == 0) settings.max_iterations = seed % 64;
  return settings;
}

}  // namespace

std::string try_seed(std::uint64_t seed, Coverage& coverage) {
  const bool filters = seed % 13 < 6;
  const int iterations = seed % 11 == 0 ? 300 : filters ? 72 : 48;
  const auto program = std::make_shared<const isa::Program>(test_support::random_program(
      seed, {.max_iterations = iterations, .frames = seed % 8 == 0, .filters = filters}));
  const auto run_on = [&](emu::Engine engine) {
    emu::Settings settings = settings_for(seed);
    settings.engine = engine;
    auto sequencer = std::make_unique<emu::Sequencer>(program, settings);
    sequencer->run();
    return sequencer;
  };
  const auto jit = run_on(emu::Engine::Jit);
  if (const emu::jit::Engine* engine = jit->core().jit()) {
    coverage.in_bytes += engine->narrow_calls().in_bytes != 0 ? 1 : 0;
    coverage.in_halfwords += engine->narrow_calls().in_halfwords != 0 ? 1 : 0;
  }
  std::string problem = difference(*run_on(emu::Engine::Reference), *jit);
  if (problem.empty()) problem = fallback(*jit);
  return problem.empty() ? "" : fmt::format("seed {}: {}\n{}", seed, problem, isa::disassemble(*program));
}

}  // namespace vcop::jit_tests
