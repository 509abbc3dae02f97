// Checked runs: which engine takes them, and that the JIT warns just as the reference engine does.

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "driver/load.hpp"
#include "tests/jit/rig/compare.hpp"
#include "tests/jit/rig/fixture.hpp"

namespace vcop::jit_tests {
namespace {

using Checks = WithJit;

/// The names of the warnings, and then the engine that had the whole run.
std::string outcome_of(const std::string& source) {
  const driver::Loaded loaded = driver::load({.path = "test.vasm", .text = source});
  if (!loaded.program) throw std::runtime_error(loaded.diagnostics.front().message);
  const auto run_on = [&](emu::Engine engine) {
    auto run =
        std::make_unique<emu::Sequencer>(loaded.program, emu::Settings{.engine = engine, .check = true});
    run->run();
    return run;
  };
  const auto jit = run_on(emu::Engine::Jit);
  EXPECT_EQ(difference(*run_on(emu::Engine::Reference), *jit), "") << source;
  std::string text;
  for (const base::Diagnostic& diagnostic : jit->diagnostics()) text += diagnostic.name + " ";
  return text + (needs_every_access(*jit) ? "reference" : fallback(*jit).empty() ? "jit" : fallback(*jit));
}

TEST_F(Checks, RuleOutStaleReadsByAddresses) {
  const auto storing_ahead_by = [](int bytes) {
    return outcome_of(fmt::format(R"(
      .buffer a, s32, [1024], IBUFL = each(k: k)
      VLOOP COMP, I3: 4, I4: 16
        VAGEN A0, I3: 512, I4: 32
        VLDW_NPT (a + 64)[A0], V0
        VSTW_NPT_ALWS V0, (a + 64 + {})[A0])",
                                  bytes));
  };
  EXPECT_EQ(storing_ahead_by(-32), "jit");
  EXPECT_EQ(storing_ahead_by(0), "jit");
  EXPECT_EQ(storing_ahead_by(4), "stale-read reference");
  EXPECT_EQ(storing_ahead_by(64), "stale-read reference");
  EXPECT_EQ(storing_ahead_by(96), "jit");
  EXPECT_EQ(storing_ahead_by(512), "jit");
}

/// The stores reach memory in good time, but the load still has the line that it read before them.
TEST_F(Checks, KnowThatALoadBufferGoesStale) {
  EXPECT_EQ(outcome_of(R"(
    .buffer a, u8, [128], IBUFL = each(k: k)
    VLOOP COMP, I4: 64
      VAGEN A0, I4: 1
      VLDBU_1PT a[A0], V0
      VSTBU_1PT_ALWS V0, (a + 20)[A0])"),
            "stale-read reference");
}

TEST_F(Checks, LookOnlyAtTheBytesThatALoadReads) {
  const auto reading = [](const char* load, int rows) {
    return outcome_of(fmt::format(R"(
      .buffer a, u8, [9, 64], IBUFL
      VLOOP COMP, I3: 8, I4: 2
        VINITH_ONCE 1, V0
        VAGEN A0, I3: 64, I4: 16
        VSTBU_SKIP_ALWS V0, a[A0]
      VLOOP COMP, I3: {}, I4: 2
        VAGEN A0, I3: 64, I4: 16
        {} a[A0], V0)",
                                  rows, load));
  };
  EXPECT_EQ(reading("VLDBU_DS2", 8), "jit");
  EXPECT_EQ(reading("VLDBU_DS2", 9), "uninit-read jit");
  EXPECT_EQ(reading("VLDBU_1PT", 8), "jit");
  EXPECT_EQ(reading("VLDBU_DINTRLV", 8), "uninit-read jit");
}

TEST_F(Checks, FindTheIterationInWhichASumFirstWraps) {
  const auto summing = [](int trips) {
    return outcome_of(fmt::format(R"(
      .buffer total, s32, [8], WBUF
      VLOOP COMP, I4: {}
        VINITW_ONCE 1 << 30, V0
        VINITH_ONCE 0, V1
        VAGEN A0
        VADD V0, V1, V1
        VSTW_NPT_LAST_I4 V1, total[A0], RND_SAT: trunc(8))",
                                  trips));
  };
  EXPECT_EQ(summing(511), "jit");
  EXPECT_EQ(summing(512), "overflow jit");
}

TEST_F(Checks, WatchAStoreThatMayReachAParameterBlock) {
  const auto storing_from = [](const char* address) {
    return outcome_of(fmt::format(R"(
      VLOOP COMP, I4: 4
        VINITH_ONCE 1, V0
        VAGEN A0, I4: 8
        VSTBU_NPT_ALWS V0, ({})[A0])",
                                  address));
  };
  EXPECT_EQ(storing_from("0x50000"), "jit");
  EXPECT_EQ(storing_from("0x40000"), "block-overwritten reference");
}

/// Each operation meets each pair of values at the edges of 17, 33 and 40 bits, a pair to a command.
TEST_F(Checks, AgreeAtTheEdgesOfTheArithmetic) {
  struct Value {
    int factor;
    int shift;
    int term;
  };
  const std::vector<Value> values{{0, 0, 0},  {0, 0, 1},   {0, 0, -1},    {1, 16, -1},   {1, 16, 0},
                                  {2, 31, 0}, {-2, 31, 0}, {-256, 31, 0}, {-256, 31, -1}};
  for (const char* operation :
       {"VADD V0, V1, V2", "VSUB V0, V1, V2", "VABS V0, V2", "VABSDIF V0, V1, V2", "VADDH V0, V1, V2",
        "VADDSUB V0, V1", "VSIGN V0, V1, V2", "VADD3 V0, V1, V2", "VADIF3 V0, V1, V2", "VSAD V0, V1, V2",
        "VSHF V0, V1, V2", "VCMPGE V0, V1, V2", "VMADD V0, V1, V2", "VMSUB V0, V1, V2", "VMIN V0, V1, V2",
        "VMAXSETF V0, V1, V2", "VSORT2 V0, V1"}) {
    std::string source = R"(
      .macro make v, factor, shift, term
        VLOOP COMP
          VINITH_ONCE \factor, \v
          VINITH_ONCE \shift, V8
          VINITH_ONCE \term, V9
          VSHF \v, V8, \v
          .allow overflow
          VADD \v, V9, \v
      .endm)";
    for (const Value& a : values) {
      for (const Value& b : values) {
        source += fmt::format("\nmake V0, {}, {}, {}\nmake V1, {}, {}, {}\nVLOOP COMP\n VOR V0, V0, V2\n {}",
                              a.factor, a.shift, a.term, b.factor, b.shift, b.term, operation);
      }
    }
    const std::string outcome = outcome_of(source);
    EXPECT_TRUE(outcome.ends_with(" jit")) << operation << ": " << outcome;
  }
}

}  // namespace
}  // namespace vcop::jit_tests
