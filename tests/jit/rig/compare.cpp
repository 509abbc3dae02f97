#include "tests/jit/rig/compare.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace vcop::jit_tests {
namespace {

std::string text_of(const base::Diagnostics& diagnostics) {
  std::string text;
  for (const base::Diagnostic& diagnostic : diagnostics) {
    text += fmt::format("\n  line {}: {} [{}]", diagnostic.place.line, diagnostic.message, diagnostic.name);
    for (const base::Note& note : diagnostic.notes) text += "; " + note.message;
  }
  return text.empty() ? " none" : text;
}

/// Of two arrays of numbers.
std::string first_mismatch(std::string_view what, const auto& reference, const auto& jit) {
  const auto [expected, actual] = std::ranges::mismatch(reference, jit);
  if (expected == reference.end()) return {};
  return fmt::format("{}[{}] is {} on the reference engine, and {} on the JIT", what,
                     expected - reference.begin(), *expected, *actual);
}

std::string machine_difference(const emu::Machine& reference, const emu::Machine& jit) {
  if (reference == jit) return {};
  for (int n = 0; n < isa::vector_count; ++n) {
    if (reference.vectors[n] == jit.vectors[n]) continue;
    return first_mismatch(fmt::format("V{}", n), reference.vectors[n], jit.vectors[n]);
  }
  std::string found = first_mismatch("cell", reference.memory.bytes(), jit.memory.bytes());
  if (found.empty()) found = first_mismatch("mark", reference.memory.marks(), jit.memory.marks());
  return found.empty() ? "the frames, the owners or the slack differ" : found;
}

std::string stats_difference(const emu::CommandStats& reference, const emu::CommandStats& jit) {
  const auto counts = [](const emu::CommandStats& stats) {
    return std::array<std::uint64_t, 3>{stats.runs, stats.iterations,
                                        static_cast<std::uint64_t>(stats.cycles())};
  };
  std::string found = first_mismatch("{runs, iterations, cycles}", counts(reference), counts(jit));
  if (found.empty()) found = first_mismatch("causes", reference.beats.causes, jit.beats.causes);
  if (found.empty() && (reference.beats != jit.beats || reference.overhead != jit.overhead)) {
    found = "the counts of the cycle model differ";
  }
  return found;
}

}  // namespace

std::string difference(const emu::Sequencer& reference, const emu::Sequencer& jit) {
  if (reference.diagnostics() != jit.diagnostics()) {
    return fmt::format("the reference engine raises:{}\nthe JIT raises:{}", text_of(reference.diagnostics()),
                       text_of(jit.diagnostics()));
  }
  if (std::string found = machine_difference(reference.machine(), jit.machine()); !found.empty()) {
    return found;
  }
  for (std::size_t n = 0; n < reference.core().stats().size(); ++n) {
    const std::string found = stats_difference(reference.core().stats()[n], jit.core().stats()[n]);
    if (!found.empty()) return fmt::format("in command {}, {}", n, found);
  }
  emu::CommandRun last_run = jit.core().run();
  last_run.tile.block =
      reference.core().run().tile.block;  // each run has its own copy of a block that depends on data
  if (reference.core().run() != last_run) {
    return "the last run's counters, generators or pointers differ";
  }
  return first_mismatch("{cycles}", std::array{reference.totals().cycles}, std::array{jit.totals().cycles});
}

std::string fallback(const emu::Sequencer& jit) {
  for (const emu::CommandStats& stats : jit.core().stats()) {
    if (!stats.fallback.empty()) return stats.fallback;
    if (stats.runs != 0 && stats.engine != emu::Engine::Jit) {
      return "a command fell back, and gives no reason";
    }
  }
  return {};
}

}  // namespace vcop::jit_tests
