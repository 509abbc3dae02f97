// What `why` and `origin` say. Each value here is worked out from the program's source.

#include <regex>

#include "tests/debugger/exchange.hpp"

namespace vcop::debugger::testing {
namespace {

/// As check(), but any run of blanks counts as one, so that the columns may move.
void check_tree(const std::string& source, const std::string& script, const std::string& expected) {
  Rig rig(source);
  Debugger debugger(rig.host(), rig.load(), rig);
  EXPECT_TRUE(play(debugger, rig, script)) << script;
  EXPECT_EQ("\n" + std::regex_replace(rig.output, std::regex(" +"), " "), expected) << script;
}

TEST(Why, FollowsTransfersAndTiles) {
  check_tree(tiled, "c | why dst[3, 5]", R"(
@1 dst[3, 5] = 106 DRAIN k.vasm:15 y 1, x 0
@2 result[1, 5] = 106 VSTBU k.vasm:14 I4 1
@3 V1[5] = 106 VADD 53, 53 k.vasm:6 I4 1
@4 V0[5] = 53 VLDBU k.vasm:12 I4 1
@5 window[1, 5] = 53 FETCH k.vasm:9 y 1, x 0
@6 src[3, 5] = 53 as declared
)");
}

TEST(Why, ShowsPredicatesAndSaturation) {
  check_tree(keep, "c | why dst[3, 15]; why dst[0, 1] 1", R"(
@1 dst[3, 15] = 30 VSTBU trunc(1) saturates k.vasm:11 I3 3, I4 1
@2 |-if V1[7] = 1 VCMPGT 64, 20 k.vasm:10 I3 3, I4 1
@3 | |-pixels[7] = 64 VLDBU k.vasm:9 I3 3, I4 1
@4 | | src[3, 15] = 64 as declared
@5 | `-V2[7] = 20 VINITHU k.vasm:7 I3 0, I4 0
 pixels[7] = 64 see @3
@1 dst[0, 1] = 0 VSTBU left it out k.vasm:11 I3 0, I4 0
@2 |-if V1[1] = 0 ... VCMPGT k.vasm:10 I3 0, I4 0
@3 dst[0, 1] = 0 as declared
'why @N' goes on from a value that ends in '...'.
)");
}

TEST(Why, FoldsAnAccumulation) {
  check_tree(keep, "c | why total[0]", R"(
@1 total[0] = 232 VSTW k.vasm:18 I3 1, I4 3
@2 V4[0] = 232 VADD 57, 175 k.vasm:17 I3 1, I4 3
@3 |-V0[0] = 57 VLDBU k.vasm:16 I3 1, I4 3
@4 | src[3, 8] = 57 as declared
@5 ... 6 more passes of k.vasm:17: 175, 126, 85, 52, 27, 10
@6 V4[0] = 1 VADD 1, 0 k.vasm:17 I3 0, I4 0
@7 |-V0[0] = 1 VLDBU k.vasm:16 I3 0, I4 0
@8 | src[0, 0] = 1 as declared
@9 V4[0] = 0 VINITW k.vasm:13 I3 0, I4 0
)");
  check_tree(keep, "c; why total[0] | why @5 1; origin @11; print V0[0]", R"(
@10 V4[0] = 175 VADD 49, 126 k.vasm:17 I3 1, I4 2
@11 |-V0[0] = 49 ... VLDBU k.vasm:16 I3 1, I4 2
@12 V4[0] = 126 ... VADD k.vasm:17 I3 1, I4 1
'why @N' goes on from a value that ends in '...'.
V0[0] became 49 at k.vasm:16
k.vasm:16 in add; I3 1/2, I4 2/4
16 VLDBU_NPT src[A0], V0
V0[0] = 41
)");
}

TEST(Why, FoldsAHistogramThroughMemory) {
  check_tree(R"(.buffer data, u8, [40], IBUFL = each(k: k % 2)
.buffer bins, u16, [2], WBUF, out = 0
VLOOP HIST, I4: 40
  VINITHU_ONCE 1, V4
  VAGEN A0, I4: 1
  VAGEN A1
  VLDBU_1PT data[A0], V2
  VHLDHU_1HIST bins[A1][V2], V0
  VADD V0, V4, V0
  VHSTH_1HIST V0, bins[A1][V2]
)",
             "why bins[1]", R"(
Nothing has written it yet, so this is its value at the end of the run.
@1 bins[1] = 20 VHSTH k.vasm:10 I4 39
@2 V0[0] = 20 VADD 19, 1 k.vasm:9 I4 39
@3 |-V4[0] = 1 VINITHU k.vasm:4 I4 0
@4 V0[0] = 19 VHLDHU k.vasm:8 I4 39
@5 |-at V2[0] = 1 VLDBU k.vasm:7 I4 39
@6 | data[39] = 1 as declared
@7 ... 18 more passes of k.vasm:10: 19, 18, 17, ..., 4, 3, 2
@8 bins[1] = 1 VHSTH k.vasm:10 I4 1
@9 V0[0] = 1 VADD 0, 1 k.vasm:9 I4 1
@10 |-V4[0] = 1 VINITHU k.vasm:4 I4 0
@11 V0[0] = 0 VHLDHU k.vasm:8 I4 1
@12 |-at V2[0] = 1 VLDBU k.vasm:7 I4 1
@13 | data[1] = 1 as declared
@14 bins[1] = 0 as declared
)");
}

TEST(Why, FollowsAPatchedParameter) {
  check_tree(R"(.buffer gain, u16, [8], WBUF = 300
.buffer dst, u8, [8], IBUFH, out
VLOOP COMP
  VAGEN A0
  VLDHU_NPT gain[A0], V0
  VSTHU_1PT_ALWS V0, use.P8[A0]
use: VLOOP COMP
  .param P8 = 0
  VINITHU_ONCE P8, V2
  VAGEN A0
  VSTBU_NPT_ALWS V2, dst[A0]
)",
             "c | why dst[3]", R"(
@1 dst[3] = 44 VSTBU wraps k.vasm:11
@2 V2[3] = 300 VINITHU k.vasm:9
@3 use.P8 = 300 VSTHU k.vasm:6
@4 V0[0] = 300 VLDHU k.vasm:5
@5 gain[0] = 300 as declared
)");
}

TEST(Why, FollowsWhatTheScalarCoreRead) {
  check_tree(R"(.frame gains, u8, [2] = {3, 5}
.buffer level, u16, [8], WBUF
.buffer dst, u8, [8], IBUFH, out
VLOOP COMP
  VINITH_ONCE 7, V0
  VAGEN A0
  VSTHU_NPT_ALWS V0, level[A0]
VLOOP COMP
  VINITH_ONCE peek(u16, level + 2) * gains[1], V2
  VAGEN A0
  VSTBU_NPT_ALWS V2, dst[A0]
)",
             "c | why dst[3]", R"(
@1 dst[3] = 35 VSTBU k.vasm:11
@2 V2[3] = 35 VINITH k.vasm:9
@3 |-level[1] = 7 VSTHU k.vasm:7
@4 | V0[1] = 7 VINITH k.vasm:5
@5 `-gains[1] = 5 as declared
)");
}

TEST(Why, SplitsBytesAndFindsWhatNothingWrote) {
  check_tree(R"(.buffer mid, u16, [8], IBUFL
VLOOP COMP
  VINITH_ONCE 7, V0
  VAGEN A0
  VSTBU_SKIP_ALWS V0, (mid + 1)[A0]
)",
             "c | why mid[2]; set V3[1] = 5; why V3[1]; why V3[2]", R"(
@1 mid[2] = 1792 its bytes were written apart
@2 |-u8 at mid + 4 = 0 never written
@3 `-u8 at mid + 5 = 7 VSTBU k.vasm:5
@4 V0[2] = 7 VINITH k.vasm:3
@1 V3[1] = 5 from a set
@1 V3[2] = 0 never written
)");
}

TEST(Why, SaysThatATileBlockHasEnded) {
  check_tree(tiled, "c | why result[1, 5]", "\n@1 result[1, 5] = 0 unset after .tiles\n");
  check_tree(tiled, "c | origin result[1, 5]",
             "\nresult[1, 5] is unset, since its .tiles block has ended.\n");
}

TEST(Why, TellsSuppliedValuesFromDeclaredOnes) {
  Rig rig(R"(.buffer given, u8, [1], WBUF = 1
.buffer kept, u8, [1], WBUF, state = 2
.frame plain, u8, [2] = 3
.view column, plain, [2, 1]
)");
  Target target = rig.load();
  const auto start = std::make_shared<emu::Sequencer>(*target.start);
  start->supply(*start->program().find_buffer("given"), {7});
  start->supply(*start->program().find_buffer("kept"), {8});
  target.start = start;
  Debugger debugger(rig.host(), std::move(target), rig);
  EXPECT_TRUE(play(debugger, rig, "why given[0]; why kept[0]; why column[1, 0]"));
  EXPECT_EQ(rig.output,
            "@1 given[0] = 7  input\n@1 kept[0] = 8  carried state\n@1 column[1, 0] = 3  as declared\n");
}

TEST(Why, LeavesTheRunWhereItIs) {
  check(
      keep,
      {{"watch dst[2, 13]; c; why dst[2, 13] | p {I3, I4, dst[2, 13]}", "{I3, I4, dst[2, 13]} = {2, 1, 23}"},
       {"b 18; c | origin V0[1]",
        "V0[1] became 26 at k.vasm:16\nk.vasm:16 in add; I3 0/2, I4 3/4\n16      VLDBU_NPT src[A0], V0"}});
}

}  // namespace
}  // namespace vcop::debugger::testing
