// Which commands run in narrow lanes. Each must also agree with the reference engine.

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "asm/assemble.hpp"
#include "tests/jit/rig/compare.hpp"
#include "tests/jit/rig/fixture.hpp"

namespace vcop::jit_tests {
namespace {

using Packing = WithJit;

constexpr std::string_view packing_buffers = R"(
  .buffer bytes, u8, [12000], IBUFL = each(k: k * k / 7 % 256)
  .buffer full, u8, [12000], WBUF = 255
  .buffer halves, s16, [2000], WBUF = each(k: k * k * 97 % 65536 - 32768)
  .buffer out, u8, [12000], IBUFH = 0
)";

std::shared_ptr<const isa::Program> program_with(std::string_view command) {
  assembler::Result result =
      assembler::assemble({"test.vasm", fmt::format("{}{}\n", packing_buffers, command)}, {});
  if (!result.program) throw std::runtime_error(result.diagnostics.front().message);
  return std::make_shared<const isa::Program>(std::move(*result.program));
}

emu::jit::NarrowCalls narrow_calls(std::string_view command) {
  const auto program = program_with(command);
  const auto jit = std::make_unique<emu::Sequencer>(program, emu::Settings{});
  const auto reference =
      std::make_unique<emu::Sequencer>(program, emu::Settings{.engine = emu::Engine::Reference});
  jit->run();
  reference->run();
  EXPECT_EQ(difference(*reference, *jit), "") << command;
  EXPECT_EQ(fallback(*jit), "") << command;
  return jit->core().jit()->narrow_calls();
}

/// The width of the lanes that a command runs in.
int lane_bits(std::string_view command) {
  const emu::jit::NarrowCalls calls = narrow_calls(command);
  return calls.in_bytes != 0 ? 8 : calls.in_halfwords != 0 ? 16 : 32;
}

/// Three rows of 23 iterations, with bytes in V0 and V2, and 0 in V1 at first. A0 steps by `stride`.
int lane_bits_of_row(std::string_view rest, int stride = 8, int trips = 23) {
  return lane_bits(fmt::format(R"(
    VLOOP COMP, I3: 3, I4: {}
      VINITH_ONCE 0, V1
      VAGEN A0, I3: 200, I4: {}
      VLDBU_NPT (bytes + 1000)[A0], V0
      VLDBU_NPT full[A0], V2
      {})",
                               trips, stride, rest));
}

TEST_F(Packing, TakesTheNarrowestLanesThatAreExact) {
  for (const int stride : {8, 40}) {
    const auto bits = [&](std::string_view operation, std::string_view round_sat) {
      return lane_bits_of_row(fmt::format("{}\n VSTBU_NPT_ALWS V4, out[A0]{}", operation, round_sat), stride);
    };
    EXPECT_EQ(bits("VMIN V0, V2, V4", ""), 8);
    EXPECT_EQ(bits("VABSDIF V0, V2, V4", ""), 8);
    EXPECT_EQ(bits("VADD V0, V0, V4", ", RND_SAT: sat"), 8);
    EXPECT_EQ(bits("VADD V0, V2, V4", ", RND_SAT: round(1)"), 16);
    EXPECT_EQ(bits("VMPY V0, V2, V4", ", RND_SAT: round(8)"), 16);
    EXPECT_EQ(bits("VMPY V0, V2, V4\n VMADD V0, V0, V4", ", RND_SAT: round(9)"), 32);
  }
}

TEST_F(Packing, SaturatesHalfwords) {
  EXPECT_EQ(lane_bits(R"(
    VLOOP COMP, I4: 100
      VAGEN A0, I4: 16
      VLDH_NPT halves[A0], V0
      VLDH_NPT (halves + 70)[A0], V2
      VSUB V0, V2, V4
      VSTH_NPT_ALWS V4, out[A0], RND_SAT: sat)"),
            16);
}

TEST_F(Packing, CarriesValuesUnlessTheyFeedThemselves) {
  EXPECT_EQ(lane_bits_of_row("VMAX V0, V1, V4\n VMOV V0, V1\n VSTBU_NPT_ALWS V4, out[A0]"), 8);
  EXPECT_EQ(lane_bits_of_row("VMAX V0, V1, V1\n VSTBU_NPT_ALWS V1, out[A0]"), 32);
  EXPECT_EQ(lane_bits_of_row("VMOV V1, V4\n VMAX V0, V3, V1\n VMOV V4, V3"), 32);
}

TEST_F(Packing, UnpacksSumsBeforeTheyOverflow) {
  EXPECT_EQ(lane_bits_of_row("VADD V1, V2, V1", 8, 1300), 16);
  EXPECT_EQ(lane_bits_of_row("VSUB V1, V2, V1", 8, 1300), 16);
  EXPECT_EQ(lane_bits_of_row("VCMPGE V2, V0, V3\n VADD V1, V3, V1", 8, 1300), 8);
  EXPECT_EQ(lane_bits_of_row("VMAX V0, V1, V1\n VSTBU_NPT_LAST_I4 V1, out[A0]"), 8);
}

TEST_F(Packing, LooksUpEqualTablesWithShuffles) {
  const auto bits = [](std::string_view contents, std::string_view lookup, std::string_view target) {
    return lane_bits(fmt::format(R"(
      .buffer table, u8, [256], WBUF, tables: 8 = each(k: k * k * 5 / 3 % 256)
      VLOOP COMP
        VINITH_ONCE {}, V0
        VAGEN A0
        VSTB_1PT_ALWS V0, (table + 31)[A0]
      VLOOP TLU, I4: 250
        VAGEN A0, I4: 8
        {}
        VSTBU_NPT_ALWS V0, {}[A0])",
                                 contents, lookup, target));
  };
  constexpr std::string_view by_byte = "VLDBU_NPT bytes[A0], V2\n VTLDBU_8TBL_1PT table[A1][V2], V0";
  constexpr std::string_view by_halfword =
      "VLDHU_NPT halves[A0], V2\n VTLDB_8TBL_1PT table[A1][V2], V0, RND_SAT: trunc(9)";
  // The first command sets entry 3 of the last table, which is 15 in the others.
  EXPECT_EQ(bits("15", by_byte, "out"), 8);
  EXPECT_EQ(bits("15", by_halfword, "out"), 16);
  EXPECT_EQ(bits("16", by_byte, "out"), 32);
  EXPECT_EQ(bits("15", by_byte, "table"), 32);
}

TEST_F(Packing, StartsAndStopsInTheMiddleOfARow) {
  const auto program = program_with(R"(
    VLOOP COMP, I3: 3, I4: 12
      VAGEN A0, I3: 8, I4: 40
      VLDBU_NPT bytes[A0], V0
      VMAX V0, V1, V4
      VMOV V0, V1
      VADD V3, V0, V3
      VSTBU_NPT_ALWS V4, out[A0])");
  const auto run = [&](emu::Engine engine, std::uint64_t limit, int steps) {
    auto sequencer =
        std::make_unique<emu::Sequencer>(program, emu::Settings{.engine = engine, .max_iterations = limit});
    for (int n = 0; n < steps; ++n) sequencer->step();
    sequencer->run();
    return sequencer;
  };
  for (int n = 1; n <= 36; ++n) {
    EXPECT_EQ(difference(*run(emu::Engine::Reference, 100, 0), *run(emu::Engine::Jit, 100, 4 * n)), "") << n;
    EXPECT_EQ(difference(*run(emu::Engine::Reference, n, 0), *run(emu::Engine::Jit, n, 0)), "") << n;
  }
  EXPECT_NE(run(emu::Engine::Jit, 100, 20)->core().jit()->narrow_calls().in_halfwords, 0U);
}

TEST_F(Packing, RespectsDependencesThroughMemory) {
  for (int ahead = -40; ahead <= 40; ++ahead) {
    const int bits =
        lane_bits_of_row(fmt::format("VXOR V0, V2, V4\n VSTBU_NPT_ALWS V4, (bytes + {})[A0]", 1000 + ahead));
    EXPECT_EQ(bits, ahead > 0 && ahead < 32 ? 32 : 8) << ahead;
  }
}

/// Twice, it walks down 8 strips of 12 rows, with bytes in V0.
bool packs_strips(std::string_view inits, std::string_view rest, int out_pitch = 64) {
  return narrow_calls(fmt::format(R"(
    VLOOP COMP, I2: 2, I3: 8, I4: 12
      {}
      VAGEN A0, I2: 1000, I3: 8, I4: 67
      VAGEN A1, I2: 1000, I3: 8, I4: {}
      VLDBU_NPT bytes[A0], V0
      {})",
                                  inits, out_pitch, rest))
             .across_rows != 0;
}

TEST_F(Packing, HandsEachStripWhatTheOneBeforeLeaves) {
  EXPECT_TRUE(packs_strips("", R"(
      VMIN V1, V3, V4
      VMAX V4, V5, V4
      VMOV V3, V5
      VMOV V1, V3
      VMOV V0, V1
      VSTBU_NPT_ALWS V4, out[A1])"));
}

TEST_F(Packing, PacksRowsThatFeedThemselvesIfEachStartsAfresh) {
  constexpr std::string_view running_sum = "VADD V0, V1, V1\n VSTBU_NPT_ALWS V1, out[A1], RND_SAT: round(4)";
  EXPECT_TRUE(packs_strips("VINITH_I4_ZERO 7, V1", running_sum));
  EXPECT_FALSE(packs_strips("VINITH_I34_ZERO 7, V1", running_sum));
}

TEST_F(Packing, StoresAtTheEndsOfRowsAndOfOuterLoops) {
  EXPECT_TRUE(packs_strips("VINITH_I4_ZERO 0, V1\n VINITH_ALWS I4, V3\n VINITH_I4_ZERO 0, V5", R"(
      VMAXSETF V0, V1, V4
      VSEL V4, V3, V5
      VSTBU_NPT_LAST_I4 V5, out[A1]
      VSTBU_NPT_LAST_I34 V1, (out + 4000)[A1])"));
}

TEST_F(Packing, LeavesRowsThatOverlapInTurn) {
  for (int pitch = -3; pitch <= 40; ++pitch)
    EXPECT_EQ(packs_strips("", "VSTBU_NPT_ALWS V0, (out + 100)[A1]", pitch), pitch == 0 || pitch >= 32)
        << pitch;
  EXPECT_FALSE(packs_strips("", "VSTBU_NPT_ALWS V0, (bytes + 500)[A1]"));
}

TEST_F(Packing, LooksAtCoefficientsThatNothingChanges) {
  const auto bits = [](std::string_view taps, std::string_view target) {
    return lane_bits(fmt::format(R"(
      .buffer taps, s16, [400], IBUFH = {}
      VLOOP COMP, I3: 100, I4: 3
        VINITH_I4_ZERO 0, V4
        VAGEN A0, I3: 8, I4: 1
        VAGEN A1, I4: 2
        VAGEN A2, I3: 8
        VLDBU_NPT bytes[A0], V0
        VLDH_1PT taps[A1], V2
        VMADD V0, V2, V4
        VSTBU_NPT_LAST_I4 V4, {}[A2], RND_SAT: round(2) sat)",
                                 taps, target));
  };
  EXPECT_EQ(bits("each(k: k == 1 ? 6 : -1)", "out"), 16);
  EXPECT_EQ(bits("each(k: k == 1 ? 600 : -1)", "out"), 32);
  EXPECT_EQ(bits("each(k: k == 1 ? 6 : -1)", "taps"), 32);
}

}  // namespace
}  // namespace vcop::jit_tests
