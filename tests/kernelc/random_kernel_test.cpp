// Random kernels against the evaluator of their source. VCOP_RANDOM_KERNELS sets how many of each kind, and
// VCOP_FIRST_KERNEL the first seed.

#include "tests/kernelc/random_kernel.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <gtest/gtest.h>

#include "emu/sequencer.hpp"
#include "isa/issue.hpp"
#include "tests/kernelc/compile_text.hpp"

namespace vcop::kernelc_tests {
namespace {

constexpr const char* random_caller = R"(
.import "kernel.k"
.buffer src, s16, [512], IBUFL, in
.buffer offsets, u8, [512], IBUFH, in
.buffer dst, s32, [6144], WBUF, out = 0
CALL random_kernel(src, offsets, dst, dst, 1, 2, 3)
)";

int setting(const char* variable, int fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : fallback;
}
const int first_seed = setting("VCOP_FIRST_KERNEL", 0);
const int seed_count = setting("VCOP_RANDOM_KERNELS", 12);

template <class Element>
std::vector<std::uint8_t> bytes_of(const std::vector<Element>& elements) {
  std::vector<std::uint8_t> bytes(elements.size() * sizeof(Element));
  std::memcpy(bytes.data(), elements.data(), bytes.size());
  return bytes;
}

bool computes_what_the_source_says(const isa::Program& program, const RandomKernel& kernel) {
  const auto sequencer = std::make_unique<emu::Sequencer>(std::make_shared<isa::Program>(program),
                                                          emu::Settings{.engine = emu::Engine::Reference});
  sequencer->supply(isa::BufferId{0}, bytes_of(kernel.src));
  sequencer->supply(isa::BufferId{1}, kernel.offsets);
  sequencer->run();
  return !base::has_errors(sequencer->diagnostics()) &&
         sequencer->machine().contents(program, isa::BufferId{2}) == bytes_of(kernel.dst);
}

std::vector<const isa::Command*> commands_of(const isa::Program& program) {
  std::vector<const isa::Command*> commands;
  for (const isa::Step& step : program.steps) {
    if (const auto* command = std::get_if<isa::Command>(&step)) commands.push_back(command);
  }
  return commands;
}

int issue_cycles(const isa::Command& command) {
  return isa::plan_issue(command, isa::replaced_every_iteration(command, command.initial_parameters()))
      .cycles();
}

/// Returns how many kernels it ran. It leaves out one that is refused, or that warns of a skipped load.
int check_random_kernels(Discipline discipline) {
  int compared = 0;
  for (int seed = first_seed; seed < first_seed + seed_count; ++seed) {
    const RandomKernel kernel = random_kernel(seed, discipline);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + kernel.text);
    const assembler::Result scheduled = assemble_call(random_caller, kernel.text, true);
    const assembler::Result as_written = assemble_call(random_caller, kernel.text, false);
    EXPECT_EQ(scheduled.diagnostics, as_written.diagnostics);
    bool is_comparable = true;
    for (const base::Diagnostic& diagnostic : scheduled.diagnostics) {
      // The evaluator, like the machine, leaves `a` and `b` alone in `(d, e) = (a, b).method()`.
      if (discipline == Discipline::Free && diagnostic.name == "host-differs") continue;
      is_comparable = false;
      const bool does_not_fit =
          diagnostic.name.starts_with("too-many") || diagnostic.name == "load-not-repeated";
      EXPECT_TRUE(does_not_fit && discipline == Discipline::Free)
          << diagnostic.place.line << ": " << diagnostic.message;
    }
    if (!is_comparable) continue;

    ++compared;
    EXPECT_TRUE(computes_what_the_source_says(*scheduled.program, kernel));
    EXPECT_TRUE(computes_what_the_source_says(*as_written.program, kernel));
    const std::vector<const isa::Command*> fast = commands_of(*scheduled.program);
    const std::vector<const isa::Command*> slow = commands_of(*as_written.program);
    for (std::size_t n = 0; n < fast.size(); ++n) {
      EXPECT_LE(issue_cycles(*fast[n]), issue_cycles(*slow[n])) << "nest " << n;
      if (discipline == Discipline::Free) continue;
      EXPECT_LE(operation_count(*fast[n]), kernel.operations[n]) << "nest " << n;
    }
  }
  return compared;
}

TEST(RandomKernels, ThatObeyTheMachineFitWithNoAddedCopy) {
  EXPECT_EQ(check_random_kernels(Discipline::Registers), seed_count);
}

TEST(RandomKernels, ThatNameRegistersFitWithNoAddedCopy) {
  EXPECT_EQ(check_random_kernels(Discipline::Named), seed_count);
}

TEST(RandomKernels, ThatIgnoreTheMachineAreRightOrRefused) {
  EXPECT_GE(check_random_kernels(Discipline::Free), seed_count / 2);
}

}  // namespace
}  // namespace vcop::kernelc_tests
