// Both engines must give the same memory, registers, diagnostics and cycles, with no fallback.

#include <filesystem>

#include <gtest/gtest.h>

#include "driver/run.hpp"
#include "suite/test_case.hpp"
#include "tests/jit/rig/compare.hpp"
#include "tests/jit/rig/fixture.hpp"
#include "tests/jit/rig/random.hpp"

namespace vcop::jit_tests {
namespace {

/// False if the run is one that cannot run, or is of a stream.
bool expect_engines_agree(const suite::RunSpec& spec) {
  if (spec.is_streamed()) return false;
  const driver::Inputs inputs = spec.read_inputs();
  const auto program = spec.load(inputs).program;
  if (!program) return false;
  const auto run_on = [&](emu::Engine engine, bool check) {
    emu::Settings settings = spec.settings;
    settings.engine = engine;
    settings.check = check;
    driver::Run run(program, inputs, settings);
    run.execute();
    return run;
  };
  for (const bool check : {false, true}) {
    const driver::Run jit = run_on(emu::Engine::Jit, check);
    EXPECT_EQ(difference(run_on(emu::Engine::Reference, check).sequencer(), jit.sequencer()), "");
    EXPECT_EQ(needs_every_access(jit.sequencer()) ? "" : fallback(jit.sequencer()), "");
  }
  return true;
}

class Cases : public WithJit, public testing::WithParamInterface<const char*> {};

TEST_P(Cases, AgreeOnBothEngines) {
  int compared = 0;
  for (const std::string& file : suite::find_test_files({std::string(VCOP_SOURCE_DIR "/") + GetParam()})) {
    for (const suite::TestCase& test : suite::read_cases(file)) {
      SCOPED_TRACE(test.file + ": " + test.name);
      compared += expect_engines_agree(test.spec) ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 0);
}

INSTANTIATE_TEST_SUITE_P(Folders, Cases, testing::Values("tests/conformance", "tests/emu", "programs"));

class Sources : public WithJit, public testing::WithParamInterface<const char*> {};

TEST_P(Sources, AgreeOnBothEngines) {
  for (const auto& file :
       std::filesystem::directory_iterator(std::string(VCOP_SOURCE_DIR "/") + GetParam())) {
    if (file.path().extension() != ".vasm") continue;
    SCOPED_TRACE(file.path());
    suite::RunSpec spec{.request = {.path = file.path()}};
    spec.settings.max_iterations = 100'000;
    EXPECT_TRUE(expect_engines_agree(spec));
  }
}

INSTANTIATE_TEST_SUITE_P(Folders, Sources,
                         testing::Values("tests/emu/checks", "tests/emu/diagnostics", "tests/jit/programs"));

constexpr int seeds_in_a_shard = 1500;

class RandomPrograms : public WithJit, public testing::WithParamInterface<int> {};

TEST_P(RandomPrograms, AgreeOnBothEngines) {
  Coverage coverage;
  for (int n = 0; n < seeds_in_a_shard; ++n) {
    const std::string problem = try_seed(GetParam() * seeds_in_a_shard + n, coverage);
    if (!problem.empty()) FAIL() << problem;
  }
  EXPECT_GT(coverage.in_bytes, seeds_in_a_shard / 12);
  EXPECT_GT(coverage.in_halfwords, seeds_in_a_shard / 12);
  EXPECT_GT(coverage.across_rows, seeds_in_a_shard / 150);
  EXPECT_GT(coverage.checked_on_jit, seeds_in_a_shard / 2);
  for (const char* name : {"uninit-read", "multiply-range", "overflow", "store-wrap", "bin-saturated"}) {
    EXPECT_GT(coverage.warnings[name], seeds_in_a_shard / 200) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Shards, RandomPrograms, testing::Range(0, 2));

}  // namespace
}  // namespace vcop::jit_tests
