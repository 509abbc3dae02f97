// The debugger on several cores.

#include <regex>

#include "tests/debugger/exchange.hpp"
#include "tests/support/rng.hpp"

namespace vcop::debugger::testing {
namespace {

/// Each core doubles two rows, and core 0 then copies the last of them. src[r, c] is 8r + c.
const driver::Request three_cores{.path = "k.vasm",
                                  .text = R"(.frame src, u8, [6, 8] = each(k: k)
.frame twice, u8, [6, 8]
.frame dst, u8, [8], out
.buffer row, u8, [8], IBUFL
.buffer last, u8, [8], WBUF
.tiles y: 6, SPLIT
  FETCH src[y, 0], row
  VLOOP COMP
    VAGEN A0
    VLDBU_NPT row[A0], V0
    VADD V0, V0, V1
    VSTBU_NPT_ALWS V1, row[A0]
  DRAIN row, twice[y, 0]
.endtiles
.core 0
  FETCH twice[5, 0], last
  DRAIN last, dst
.endcore
)",
                                  .cores = 3};

/// What a script says, with each run of blanks as one.
std::string said_on_cores(const std::string& script, std::map<std::string, io::Data> expected = {}) {
  Rig rig(three_cores);
  rig.expected = std::move(expected);
  Debugger debugger(rig.host(), rig.load(), rig);
  play(debugger, rig, script);
  return std::regex_replace(rig.output, std::regex(" +"), " ");
}

TEST(DebuggerCores, ShowEachCoreAsItStands) {
  EXPECT_EQ(said_on_cores("break 12 if CORE == 1; c | core"),
            " core 0, k.vasm:6; its tiles are done, and it waits for the other cores\n"
            "* core 1, k.vasm:12; tile y 2/6\n"
            " core 2, k.vasm:6\n");
  EXPECT_EQ(said_on_cores("break 12 if CORE == 1; c; core 0 | p V1[0]; p twice[1, 0]; p CORES"),
            "V1[0] = 16\ntwice[1, 0] = 16\nCORES = 3\n");
  EXPECT_EQ(said_on_cores("break 12 if CORE == 1; c; core 0; core 1 | p V1[0]"), "V1[0] = 32\n");
  EXPECT_EQ(said_on_cores("core 3"), "s:1: error: there is no core 3; they are 0 to 2\n");
}

TEST(DebuggerCores, StepTheCoreThatIsShown) {
  EXPECT_EQ(said_on_cores("core 2 | step"), "core 2, k.vasm:7; tile y 4/6\n7 FETCH src[y, 0], row\n");
  // A block's start, two tiles of six steps, and the wait.
  EXPECT_EQ(said_on_cores("core 1 | step 14"), "core 1, k.vasm:15\n15 .core 0\n");
  EXPECT_EQ(said_on_cores("c; core 1 | rs 4"), "core 1, k.vasm:13; tile y 3/6\n13 DRAIN row, twice[y, 0]\n");
  EXPECT_EQ(said_on_cores("break 11; core 2 | step"),
            "Breakpoint 1, core 0, k.vasm:11; tile y 0/6\n11 VADD V0, V0, V1\n");
}

TEST(DebuggerCores, StepBackToWhereTheyWere) {
  const Rig rig(three_cores);
  const Target target = rig.load();
  test_support::Rng rng(1);
  for (int round = 0; round < 40; ++round) {
    Session session(*target.start, {.spacing = 100});
    session.show_core(rng.below(3));
    session.step(rng.between(1, 8));
    const State before = session.state();
    const int count = rng.between(1, 7);
    session.step(count);
    session.show_core(rng.below(3));
    session.show_core(before.core());
    session.step(-count);
    ASSERT_EQ(session.state().time(), before.time());
    ASSERT_TRUE(session.state().machine() == before.machine());
  }
}

TEST(DebuggerCores, WatchEveryCoreButNotTheTurn) {
  EXPECT_EQ(
      said_on_cores("watch V1[0]; c | c"),
      "Watchpoint 1: V1[0] changed from 0 to 32\nAfter core 1, k.vasm:11; tile y 2/6\n11 VADD V0, V0, V1\n");
}

TEST(DebuggerCores, FollowAValueToAnotherCore) {
  EXPECT_EQ(said_on_cores("c | why dst[1]"), R"(@1 dst[1] = 82 DRAIN k.vasm:17 core 0
@2 last[1] = 82 FETCH k.vasm:16
@3 twice[5, 1] = 82 DRAIN k.vasm:13 core 2, y 5
@4 row[1] = 82 VSTBU k.vasm:12
@5 V1[1] = 82 VADD 41, 41 k.vasm:11
@6 V0[1] = 41 VLDBU k.vasm:10
@7 row[1] = 41 FETCH k.vasm:7 y 5
@8 src[5, 1] = 41 as declared
)");
  // Core 2 has written a V1 since, but its own.
  EXPECT_EQ(said_on_cores("c; core 1; origin V1[0] | where"),
            "core 1, k.vasm:11; tile y 3/6\n11 VADD V0, V0, V1\n");
}

TEST(DebuggerCores, SetOnlyTheCoreThatIsShown) {
  EXPECT_EQ(said_on_cores("core 2; set V5 = 9; c; rc; c | p V5[0]; core 2; p V5[0]; why V5[0]"),
            "V5[0] = 0\ncore 2, at the end of the program\nV5[0] = 9\n@1 V5[0] = 9 from a set\n");
}

TEST(DebuggerCores, FindTheCoreOfAProbedTile) {
  std::vector<std::int64_t> rows(48);
  for (int k = 0; k < 48; ++k) rows[k] = k == 3 * 8 + 2 ? 0 : 2 * k;
  EXPECT_EQ(said_on_cores("mismatch | where", {{"probe.row", {io::Array::from_values({6, 8}, rows)}}}),
            "core 1, k.vasm:12; tile y 3/6\n12 VSTBU_NPT_ALWS V1, row[A0]\n");
}

}  // namespace
}  // namespace vcop::debugger::testing
