#include "tests/jit/rig/random.hpp"

#include <memory>
#include <set>

#include <fmt/format.h>

#include "isa/print/disassemble.hpp"
#include "tests/jit/rig/compare.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/rng.hpp"

namespace vcop::jit_tests {
namespace {

/// Each of these changes the code that is compiled. Their periods share no factor, so all mixtures come up.
emu::Settings settings_for(std::uint64_t seed, bool check) {
  emu::Settings settings{.check = check};
  settings.timing = seed % 3 != 0;
  // With `stale-read` silenced, the JIT takes even the checked commands that read what they store.
  if (seed % 5 == 0 && check) settings.silenced.insert(base::Warning::StaleRead);
  if (seed % 5 == 0 && !check) settings.silenced = base::WarningSet::all();
  if (seed % 7 == 0) settings.fill.byte = 0x93;
  if (seed % 31 == 0) settings.max_iterations = seed % 64;
  return settings;
}

/// The checks let slack be unset, and let what goes there wrap.
void turn_ends_into_slack(std::uint64_t seed, isa::Program& program) {
  test_support::Rng rng(seed);
  for (isa::Buffer& buffer : program.buffers) {
    if (buffer.tables != 0 || buffer.circular || buffer.shape.size() != 1) continue;
    const int size = size_of(buffer.type);
    buffer.slack = {rng.below(buffer.shape[0] / 2) * size, rng.below(buffer.shape[0] / 2) * size};
    buffer.address += buffer.slack.before;
    buffer.shape[0] -= (buffer.slack.before + buffer.slack.after) / size;
    if (!buffer.contents.empty()) buffer.contents.resize(buffer.bytes());
  }
}

/// The programs' buffers have contents, so without this few would read what is unset.
void forget_some_bytes(std::uint64_t seed, emu::Memory& memory) {
  test_support::Rng rng(seed);
  for (int left = rng.pick({100, 1000, 5000}); left > 0; --left)
    memory.marks()[rng.below(emu::Memory::size)] = 0;
}

void count_lanes(const emu::Sequencer& jit, Coverage& coverage) {
  const emu::jit::Engine* engine = jit.core().jit();
  if (engine == nullptr) return;
  coverage.in_bytes += engine->narrow_calls().in_bytes != 0 ? 1 : 0;
  coverage.in_halfwords += engine->narrow_calls().in_halfwords != 0 ? 1 : 0;
  coverage.across_rows += engine->narrow_calls().across_rows != 0 ? 1 : 0;
}

void count_checks(const emu::Sequencer& jit, Coverage& coverage) {
  if (!fallback(jit).empty()) return;
  ++coverage.checked_on_jit;
  std::set<std::string> raised;
  for (const base::Diagnostic& diagnostic : jit.diagnostics()) raised.insert(diagnostic.name);
  for (const std::string& name : raised) ++coverage.warnings[name];
}

}  // namespace

std::string try_seed(std::uint64_t seed, Coverage& coverage) {
  const bool filters = seed % 13 < 6;
  const bool strips = seed % 13 < 2;
  const int iterations = seed % 11 == 0 ? 300 : strips ? 130 : filters ? 72 : 48;
  const auto program = std::make_shared<isa::Program>(test_support::random_program(
      seed, {.max_iterations = iterations, .frames = seed % 8 == 0, .filters = filters, .strips = strips}));
  if (seed % 8 == 1 || seed % 8 == 2) turn_ends_into_slack(seed, *program);
  const auto run_on = [&](emu::Engine engine, bool check) {
    emu::Settings settings = settings_for(seed, check);
    settings.engine = engine;
    auto sequencer = std::make_unique<emu::Sequencer>(program, settings);
    if (check && seed % 4 == 1) forget_some_bytes(seed, sequencer->machine().memory);
    sequencer->run();
    return sequencer;
  };
  for (const bool check : {false, true}) {
    const auto jit = run_on(emu::Engine::Jit, check);
    std::string problem = difference(*run_on(emu::Engine::Reference, check), *jit);
    if (problem.empty() && !needs_every_access(*jit)) problem = fallback(*jit);
    if (!problem.empty()) {
      return fmt::format("seed {}{}: {}\n{}", seed, check ? ", checked" : "", problem,
                         isa::disassemble(*program));
    }
    (check ? count_checks : count_lanes)(*jit, coverage);
  }
  return {};
}

}  // namespace vcop::jit_tests
