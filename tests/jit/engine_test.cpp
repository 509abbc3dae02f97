// The cache, the protection of code, and runs that stop and go on.

#include <bit>
#include <cstdint>
#include <fstream>
#include <set>
#include <span>
#include <string>

#include <fmt/format.h>

#include "driver/load.hpp"
#include "driver/run.hpp"
#include "emu/jit/cache.hpp"
#include "suite/test_case.hpp"
#include "tests/jit/rig/compare.hpp"
#include "tests/jit/rig/fixture.hpp"
#include "tests/support/rng.hpp"

namespace vcop::jit_tests {
namespace {

using Jit = WithJit;
using Machine = std::unique_ptr<emu::Sequencer>;

Machine start(const std::string& source, const emu::Settings& settings = {}) {
  const driver::Loaded loaded = driver::load({.path = "test.vasm", .text = source});
  if (!loaded.program) throw std::runtime_error(loaded.diagnostics.front().message);
  return std::make_unique<emu::Sequencer>(loaded.program, settings);
}

/// Runs it on the JIT, which must agree with the reference engine.
Machine run_checked(const std::string& source) {
  Machine jit = start(source);
  emu::Settings settings{.engine = emu::Engine::Reference};
  const auto reference = std::make_unique<emu::Sequencer>(jit->system().program, settings);
  jit->run();
  reference->run();
  EXPECT_EQ(difference(*reference, *jit), "");
  return jit;
}

const emu::CommandStats& first_command(const Machine& machine) { return machine->core().stats().front(); }

TEST_F(Jit, DoesNotCompileForEachTile) {
  const Machine jit = run_checked(R"(
    .frame dst, s16, [200, 400], out
    .buffer tile, s16, [400], IBUFH
    .tiles y: 200
      VLOOP COMP, I4: 10 + y / 5
        VINITH_ONCE 3 * y, V0
        VAGEN A0, I4: 16
        VSTH_NPT_ALWS V0, (tile + 16 * (y % 2) * (y < 100))[A0], RND_SAT: sat(-y - 1, y)
      DRAIN tile, dst[y, 0]
    .endtiles)");
  EXPECT_EQ(first_command(jit).runs, 200U);
  EXPECT_LE(jit->core().jit()->compilations(), 3U);
}

TEST_F(Jit, TakesNoEarlierTilesCallOnceItsDataHasChanged) {
  // The weight and the running sum outgrow their ranges, and a bin loses its headroom and then saturates.
  const Machine jit = run_checked(R"(
    .frame weights, s32, [12] = each(k: 1 << (k / 3 * 5))
    .frame dst, s32, [12, 8], out
    .buffer weight, s32, [1], IBUFL
    .buffer zeros, u8, [64], IBUFL = 0
    .buffer sum, s32, [8], IBUFH
    .buffer bins, u32, [1], WBUF, tables: 8 = 0
    .tiles y: 12
      FETCH weights[y], weight
      VLOOP COMP, I4: 64
        VAGEN A0
        VLDW_1PT weight[A0], V0
        VMADD V0, V0, V8
        VSTW_NPT_LAST_I4 V8, sum[A0]
      VLOOP COMP
        VINITWU_ONCE 0x1FFFFFF8, V2
        VAGEN A0
        VLDWU_NPT bins[A0], V0
        VADD V0, V2, V0
        VSTWU_NPT_ALWS V0, bins[A0]
      VLOOP HIST, I4: 8
        VINITHU_ONCE 1, V4
        VAGEN A0, I4: 8
        VLDBU_NPT zeros[A0], V2
        VHLDWU_8HIST bins[A1][V2], V0
        VADD V0, V4, V0
        VHSTWU_8HIST V0, bins[A1][V2]
      DRAIN sum, dst[y, 0]
    .endtiles)");
  EXPECT_TRUE(jit->diagnostics().empty());
  EXPECT_GT(jit->core().jit()->compilations(), 4U);
}

TEST_F(Jit, PairsOnlyTheTapsThatAreNeighbours) {
  test_support::Rng rng(1);
  for (int n = 0; n < 300; ++n) {
    const int scale = rng.pick({1, 200});
    const std::string source = fmt::format(
        R"(
      .buffer src, u8, [1024], IBUFL = each(k: k * k / 3 % 256)
      .buffer taps, s16, [64], WBUF = each(k: k * k * 997 % 65536 / {} - {})
      .buffer dst, s32, [256], IBUFH = 0
      VLOOP COMP, I2: 9, I3: {}, I4: {}
        VINITH_{} {}, V4
        VAGEN A0, I2: 8, I3: 100, I4: {}
        VAGEN A1, I3: 20, I4: {}
        VAGEN A2, I2: 32
        VLDBU_NPT src[A0], V0
        VLDH_1PT taps[A1], V2
        {}
        {})",
        scale, scale == 1 ? 32768 : rng.pick({0, 100}), rng.between(1, 3), rng.between(2, 5),
        rng.pick({"I34_ZERO", "ONCE"}), rng.between(0, 1), rng.pick({1, 1, 1, 2}), rng.pick({2, 2, 2, 4}),
        rng.pick({"VMADD V0, V2, V4", "VMADD V2, V0, V4", "VMSUB V0, V2, V4",
                  "VMADD V0, V2, V4\n VADD V0, V6, V6", "VMADD V0, V2, V4\n VMAX V4, V6, V6"}),
        rng.pick({"VSTW_NPT_LAST_I34 V4, dst[A2]", "VSTW_NPT_ALWS V4, dst[A2]",
                  "VSTBU_NPT_ALWS V4, (src + 1)[A0]"}));
    SCOPED_TRACE(source);
    EXPECT_EQ(fallback(*run_checked(source)), "");
  }
}

TEST_F(Jit, SharesCodeBetweenEqualCommands) {
  const Machine jit = run_checked(R"(
    .buffer data, u8, [1024], IBUFL = each(k: k % 251)
    .rept 20, n
      VLOOP COMP, I4: 4
        VAGEN A0, I4: 8
        VLDBU_NPT (data + 32 * n + 1)[A0], V0
        VSTBU_NPT_ALWS V0, (data + 32 * n)[A0]
    .endr)");
  EXPECT_EQ(jit->core().jit()->compilations(), 1U);
}

TEST_F(Jit, KeepsABoundedCache) {
  const Machine jit = run_checked(R"(
    .buffer data, u8, [16], IBUFL = each(k: k)
    VCTRL 299, RPT_END
    VLOOP COMP
      .param32 P8 = I0
      VAGEN A0
      VLDBU_CUST_P8 data[A0], V0)");
  EXPECT_EQ(jit->core().jit()->compilations(), 300U);
  EXPECT_LE(jit->core().jit()->code_bytes(), emu::jit::Cache::max_variants * 4096);
}

TEST_F(Jit, NeverMapsCodeWritableAndExecutable) {
  const Machine jit = run_checked("VLOOP COMP, I4: 4\n VINITH_ALWS I4, V0");
  ASSERT_GT(jit->core().jit()->code_bytes(), 0U);
  std::ifstream maps("/proc/self/maps");
  ASSERT_TRUE(maps);
  for (std::string line; std::getline(maps, line);) EXPECT_EQ(line.find(" rwx"), std::string::npos) << line;
}

/// The index register of each VPGATHERDD in the process's generated code.
std::multiset<int> gather_indices() {
  std::multiset<int> registers;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find(" r-xp 00000000 00:00 0 ") == std::string::npos || line.find('[') != std::string::npos)
      continue;
    const std::uintptr_t first = std::stoull(line, nullptr, 16);
    const std::uintptr_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    const std::span code(std::bit_cast<const std::uint8_t*>(first), end - first);
    for (std::size_t n = 0; n + 5 < code.size(); ++n) {
      // VEX.256.66.0F38.W0 90 /r, and then the SIB byte. VEX holds the index's top bit, inverted.
      if (code[n] != 0xC4 || (code[n + 1] & 0x1F) != 2 || (code[n + 2] & 0x87) != 5 || code[n + 3] != 0x90)
        continue;
      registers.insert((code[n + 5] >> 3 & 7) + ((code[n + 1] & 0x40) == 0 ? 8 : 0));
    }
  }
  return registers;
}

TEST_F(Jit, KeepsGatherIndicesOutOfYmm4) {
  std::multiset<int> seen;
  // Left to itself, the allocator gives ymm4 to a dozen of these lookups.
  for (const suite::TestCase& test :
       suite::read_cases(VCOP_SOURCE_DIR "/tests/conformance/tables.test.toml")) {
    const driver::Inputs inputs = test.spec.read_inputs();
    const auto program = driver::load(test.spec.request, inputs).program;
    if (!program) continue;
    driver::Run run(program, inputs, {});
    run.execute();
    seen.merge(gather_indices());
  }
  EXPECT_GT(seen.size(), 40U);
  EXPECT_EQ(seen.count(4), 0U);
}

TEST_F(Jit, SaysWhyItHandedIterationsOver) {
  const Machine jit = run_checked(R"(
    SWITCH IBUFLA: SYSTEM
    VIEW ALIASED
    VLOOP COMP, I4: 4
      VINITH_ALWS I4, V1
      VAGEN A0, I4: 8
      VSTB_NPT_ALWS V1, (0x53FF4)[A0])");
  EXPECT_NE(first_command(jit).fallback.find("straddled two memories"), std::string::npos);
}

TEST_F(Jit, TakesOverAfterAnyInstruction) {
  const std::string source = R"(
    .buffer src, s16, [512], IBUFL = each(k: k * 77 % 1000 - 300)
    .buffer dst, s16, [512], IBUFH = 0
    VLOOP COMP, I2: 2, I3: 3, I4: 2
      VINITH_I34_ZERO 5, V4
      VAGEN A0, I2: 200, I3: 32, I4: 16
      VAGEN A1, I2: 16, I3: 16
      VLDH_NPT src[A0], V0
      VLDH_NPT src[A1], V2
      VMADD V0, V2, V4
      VADD V2, V0, V2
      VCMPGT V0, V2, V1
      [V1] VSTH_SDDA_LAST_I4 V4, (dst + 300)[A1]
      [V1] VSTH_COLLAT_ALWS V4, dst)";
  const Machine whole = run_checked(source);
  for (const Machine stepped = std::make_unique<emu::Sequencer>(whole->system().program, emu::Settings{});
       !stepped->stopped(); stepped->step()) {
    const auto snapshot = std::make_unique<emu::Sequencer>(*stepped);
    snapshot->run();
    EXPECT_EQ(difference(*whole, *snapshot), "");
    EXPECT_EQ(fallback(*snapshot), "");
  }
}

TEST_F(Jit, RunsALongCommandInSlices) {
  constexpr std::int64_t rows = 3000;
  constexpr std::int64_t columns = 5000;
  const Machine jit = start(fmt::format(R"(
    VLOOP COMP, I3: {}, I4: {}
      VINITH_ONCE 0, V0
      VINITHU_ALWS I4, V1
      VADD V0, V1, V0)",
                                        rows, columns));
  int slices = 0;
  for (; !jit->stopped(); ++slices) jit->advance();
  EXPECT_GT(slices, 1);
  EXPECT_EQ(jit->machine().vectors[0][7], rows * columns * (columns - 1) / 2);
  EXPECT_EQ(first_command(jit).iterations, static_cast<std::uint64_t>(rows * columns));
}

TEST_F(Jit, KeepsIterationsInWhichNothingHappens) {
  const Machine jit = start("VLOOP COMP, I3: 1000, I4: 65536\n VINITH_ONCE 0, V0");
  jit->advance();
  EXPECT_FALSE(jit->stopped());
}

}  // namespace
}  // namespace vcop::jit_tests
