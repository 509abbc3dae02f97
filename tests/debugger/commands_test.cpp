#include <fstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/words.hpp"
#include "debugger/commands/table.hpp"
#include "isa/table.hpp"
#include "tests/debugger/exchange.hpp"

namespace vcop::debugger::testing {
namespace {

TEST(Commands, MoveForwardsAndBackwards) {
  check(keep,
        {
            {"step", "k.vasm:7 in keep; I3 0/4, I4 0/2\n7       VINITHU_ONCE limit, V2"},
            {"step 3 | print V0", "V0 = {1, 2, 3, 4, 5, 6, 7, 8}"},
            {"s 3; rs | p V0; p V2[7]", "V0 = {0, 0, 0, 0, 0, 0, 0, 0}\nV2[7] = 20"},
            {"next 3 | p I3; p I4; p A0", "I3 = 1\nI4 = 1\nA0 = 24"},
            {"next 3; rn 3 | where",
             "k.vasm:6 in keep; I3 0/4, I4 0/2\n6       keep: VLOOP COMP, I3: 4, I4: 2"},
            {"step 3 | next 2", "k.vasm:10 in keep; I3 1/4, I4 0/2\n10      VCMPGT pixels, V2, V1"},
            {"step 3; next 5; rn 2 | p V0[0]", "V0[0] = 25"},
            {"tb 18; c | next", "k.vasm:17 in add; I3 1/2, I4 0/4\n17      VADD V0, V4, V4"},
            {"next 3; finish I4 | p {I3, I4}", "{I3, I4} = {2, 0}"},
            {"finish i3 | where", "k.vasm:12 in add; I3 0/2, I4 0/4\n12      add: VLOOP COMP, I3: 2, I4: 4"},
            {"step; finish | p dst[3, 15]; p total[0]; p P5", "dst[3, 15] = 30\ntotal[0] = 0\nP5 = 3"},
            {"c; c; s; n; fin | p total[1]", "total[1] = 240"},
            {"c; rn | p {I3, I4}", "{I3, I4} = {1, 3}"},
            {"c; rc | p dst[3, 15]; p V4[0]", "dst[3, 15] = 0\nV4[0] = 0"},
            {"s 2 | rs 9",
             "At the start: k.vasm:6 in keep; I3 0/4, I4 0/2\n6       keep: VLOOP COMP, I3: 4, I4: 2"},
            {"step 0x7fffffffffffffff; rn 0x7fffffffffffffff | p cycles", "cycles = 0"},
        });
}

TEST(Commands, StopAtBreakpoints) {
  check(keep, {
                  {"break 10 if I3 == 2 && V0[2] > src[2, 5]; c | p I4", "I4 = 1"},
                  {"b 8", "Breakpoint 1 at k.vasm:9"},
                  {"b k.vasm:1 | c",
                   "Breakpoint 1, k.vasm:6 in keep; I3 0/4, I4 0/2\n6       keep: VLOOP COMP, I3: 4, I4: 2"},
                  {"b keep; b add; c; c | p dst[3, 15]; p V4[0]", "dst[3, 15] = 30\nV4[0] = 0"},
                  {"b add if I4 == 2; c | p {I3, I4, V4[0]}", "{I3, I4, V4[0]} = {0, 2, 10}"},
                  {"b 18; c | p I4; p total[0]", "I4 = 3\ntotal[0] = 0"},
                  {"c; b 11 if I4 == 0; rc; rc | p I3", "I3 = 2"},
                  {"b 11 if I3 == 1; next 6 | p {I3, I4}", "{I3, I4} = {1, 0}"},
                  {"next 6; b 11 if I3 == 1; rn 5 | p {I3, I4}", "{I3, I4} = {1, 1}"},
                  {"b 9; b 16; disable 1; c; enable; delete 2; condition 1 I4 | info b",
                   "Num  Type    On   Hits  What\n1    break   yes  0     k.vasm:9 if I4"},
                  {"tbreak 9; c; c | p total[1]; i b", "total[1] = 240\nNo breakpoints or watchpoints."},
                  {"b 17; c; c; run | p I4", "I4 = 0"},
                  {"b 9 if src[I3 + 3, 0] == 0; c | p I3", "I3 = 1"},
              });
}

TEST(Commands, StopAtWatchpoints) {
  check(keep, {
                  {"watch dst[2, 13] | c",
                   "Watchpoint 1: dst[2, 13] changed from 0 to 23, in lane 5\nAfter k.vasm:11 in keep; I3 "
                   "2/4, I4 1/2\n"
                   "11      [V1] VSTBU_NPT_ALWS pixels, dst[A0], RND_SAT: trunc(1) sat(0, 30)"},
                  {"watch dst; c | p {I3, I4, dst[1, 4]}", "{I3, I4, dst[1, 4]} = {1, 0, 10}"},
                  {"watch dst; c; c | p {I3, I4}", "{I3, I4} = {1, 1}"},
                  {"watch dst[1, 4]; c; next | p {I3, I4, V0[0]}", "{I3, I4, V0[0]} = {1, 1, 25}"},
                  {"watch dst if I4 == 1 && I3 > 1; c | p {I3, I4}", "{I3, I4} = {2, 1}"},
                  {"c; watch dst[2, 13]; rc | p {I3, I4, dst[2, 13]}", "{I3, I4, dst[2, 13]} = {2, 1, 0}"},
                  {"watch V1[4]; c | p V1", "V1 = {0, 0, 0, 0, 1, 1, 1, 1}"},
                  {"watch V4; c; c | p {I4, V4[0]}", "{I4, V4[0]} = {1, 10}"},
                  {"watch I3; c; c | p {I3, I4}", "{I3, I4} = {2, 0}"},
                  {"watch A0 > 30; c | p A0", "A0 = 32"},
                  {"rwatch src[1, 9]; c | p {I3, I4}", "{I3, I4} = {1, 1}"},
                  {"rwatch V4; c | p {I4, V4[1]}", "{I4, V4[1]} = {0, 2}"},
                  {"set dst[3] = 30; watch dst[3, 15]; c | p total[1]", "total[1] = 240"},
                  {"set dst[3] = 30; awatch dst[3, 15]; c | p total[1]", "total[1] = 0"},
              });
}

TEST(Commands, PrintAndSet) {
  check(
      keep,
      {
          {"p 1 + 2 * 3 << 1; p -7 / 2; p 0 && 1 / 0; p limit > 5 ? 0x10 : 0b1",
           "1 + 2 * 3 << 1 = 14\n-7 / 2 = -3\n0 && 1 / 0 = 0\nlimit > 5 ? 0x10 : 0b1 = 16"},
          {"p min(3, 2, 1); p pick(I4 + 1, {5, 7}); p max(V0, 2, 1)[0]",
           "min(3, 2, 1) = 1\npick(I4 + 1, {5, 7}) = 7\nmax(V0, 2, 1)[0] = 2"},
          {"s 3 | p pixels * 2 - 1; p any(V0 > 7); p all($v0 > 7); p sum(src)",
           "pixels * 2 - 1 = {1, 3, 5, 7, 9, 11, 13, 15}\nany(V0 > 7) = 1\nall($v0 > 7) = 0\nsum(src) = "
           "2080"},
          {"p src[1][2]; p total; p {{1, 2}, {3, 4}}[1]; p pitch(src)",
           "src[1][2] = 19\ntotal = {0, 0, 0, 0, 0, 0, 0, 0}\n{{1, 2}, {3, 4}}[1] = {3, 4}\npitch(src) = 16"},
          {"set V3[1] = -1; set total[0] = -2 | p/x V3[1]; p/u total[0]; print /t 5",
           "V3[1] = 0xffffffffff\ntotal[0] = 4294967294\n5 = 0b101"},
          {"x/3 src[0, 14]", "src[0, 14]: 15 16\nsrc[1, 0]:  17"},
          {"x/2xh src + 2; x/1 0x50010", "src + 2: 0x0403 0x0605\nsrc + 16: 17"},
          {"b 11; c; set V1 = {0, 1, 0, 0, 0, 0, 0, 0}; set var V0 = 9; s | x/3 dst", "dst[0, 0]: 0 4 0"},
          {"s 3; set V0[0] = 50; rs | p V0[0]", "V0[0] = 0"},
          {"s 3; set V0[0] = 50; c; rc; c | p dst[0, 0]", "dst[0, 0] = 25"},
          {"c; rc; set src[0, 0] = 40; c; rs 3; s 3 | p {dst[0, 0], total[0]}",
           "{dst[0, 0], total[0]} = {20, 271}"},
          {"s 3; set V0[0] = 50; restart; c | p dst[0, 0]", "dst[0, 0] = 0"},
          {"set P4 = 1; finish | p {dst[1, 15], dst[2, 0]}", "{dst[1, 15], dst[2, 0]} = {16, 0}"},
          {"s; set I3 = 3; set A0 = 48; finish | p {dst[1, 15], dst[3, 0]}",
           "{dst[1, 15], dst[3, 0]} = {0, 24}"},
          {"# a comment;;PRINT 1 # and another;quit;nonsense", "1 = 1"},
      });
  check(tables, {{"finish | p bins", "bins = {{2, 0, 2, 0}, {0, 2, 0, 2}}"}});
}

TEST(Commands, TakeSlices) {
  check(keep,
        {
            {"p src[3, 0:4]; p src[2:, 15]; p src[:2, 1:3]; p src[1:3][1, 14:]",
             "src[3, 0:4] = {49, 50, 51, 52}\nsrc[2:, 15] = {48, 64}\nsrc[:2, 1:3] = {{2, 3}, {18, 19}}\n"
             "src[1:3][1, 14:] = {47, 48}"},
            {"s 3 | p sum(V0[4:]); p V0[1 ? 2 : 3]", "sum(V0[4:]) = 26\nV0[1 ? 2 : 3] = 3"},
            {"set dst[1:3, 2] = {7, 9} | p dst[:, 2]; x dst[1:3, 2:4]",
             "dst[:, 2] = {0, 7, 9, 0}\ndst[1, 2]: 7 0\ndst[2, 2]: 9 0"},
            {"watch dst[:, 2]; c | p {I3, I4}", "{I3, I4} = {2, 0}"},
            {"b 10 if src[I3, 8 * I4 : 8 * I4 + 8][0] == 41; c | p {I3, I4}", "{I3, I4} = {2, 1}"},
        });
}

TEST(Commands, DisplayAndUntil) {
  check(keep, {
                  {"display I4; display/x V0[7]; undisplay 1 | next 2; info display",
                   "k.vasm:9 in keep; I3 1/4, I4 0/2\n9       VLDBU_NPT src[A0], pixels\n2: V0[7] = 0x10\n2: "
                   "/x V0[7]"},
                  {"until 17 | p {I4, dst[3, 15]}", "{I4, dst[3, 15]} = {0, 30}"},
                  {"s 3 | until",
                   "k.vasm:11 in keep; I3 0/4, I4 0/2\n11      [V1] VSTBU_NPT_ALWS pixels, dst[A0], RND_SAT: "
                   "trunc(1) sat(0, 30)"},
                  {"s 4 | until", "k.vasm:12 in add; I3 0/2, I4 0/4\n12      add: VLOOP COMP, I3: 2, I4: 4"},
                  {"b 10 if I3 == 1; until add | p I3", "I3 = 1"},
              });
  check(tiled,
        {{"display y", "1: y has no value: y counts tiles, and has no value outside its .tiles block"}});
}

TEST(Commands, ReportEveryWatchpoint) {
  check(keep, {
                  {"watch dst[2, 1]; watch dst[2, 6] | c",
                   "Watchpoint 1: dst[2, 1] changed from 0 to 17, in lane 1\n"
                   "Watchpoint 2: dst[2, 6] changed from 0 to 19, in lane 6\nAfter k.vasm:11 in keep; I3 "
                   "2/4, I4 0/2\n"
                   "11      [V1] VSTBU_NPT_ALWS pixels, dst[A0], RND_SAT: trunc(1) sat(0, 30)"},
                  {"watch sum(dst); c; c | p sum(dst)", "sum(dst) = 156"},
                  {"watch sum(dst) + I4; c | p I4", "I4 = 1"},
                  {"watch sum(dst); s; set dst[0, 0] = 9; c; rc; c | p sum(dst)", "sum(dst) = 53"},
              });
  check(tiled, {{"watch sum(dst); c | p dst[:, 1]", "dst[:, 1] = {2, 34, 0, 0}"}});
}

/// Every 65,536 elements that an expression reads are one poll, so the polls count the evaluations.
TEST(Commands, WorkOutAWatchedValueOnlyWhenItsInputsChange) {
  Rig rig(".frame big, u8, [256, 256]\nVLOOP COMP, I4: 500\n  VINITH_ALWS 1, V0\n");
  Debugger debugger(rig.host(), rig.load(), rig);
  rig.polls_left = 3;
  play(debugger, rig, "watch sum(big) | continue");
  EXPECT_TRUE(rig.output.starts_with("The program has ended")) << rig.output;
}

TEST(Commands, InterruptWhatIsSlow) {
  const std::string source =
      ".frame big, u8, [256, 256]\nVLOOP COMP, I3: 5, I4: 65536\n  VINITH_ONCE 1, V0\n";
  for (const std::string script :
       {"print sum(big)", "break 3 if sum(big); continue", "step 2", "why V1[0]"}) {
    Rig rig(source);
    Debugger debugger(rig.host(), rig.load(), rig);
    rig.polls_left = 1;
    play(debugger, rig, script + "; print 12345");
    EXPECT_NE(rig.output.find("Interrupted"), std::string::npos) << script;
    EXPECT_EQ(rig.output.find("12345"), std::string::npos) << script;
    EXPECT_EQ(debugger.session().state().run().iterations, 0U) << script;
  }
}

TEST(Commands, ShowMacroCalls) {
  const std::string nested = R"(.buffer d, u8, [8], IBUFL, out
.macro inner v
  VADD \v, \v, \v
.endm
.macro outer n
  inner V\n
.endm
VLOOP COMP
  VINITH_ONCE 1, V0
  VAGEN A0
  outer 0
  VSTBU_NPT_ALWS V0, d[A0]
)";
  check(nested,
        {
            {"b 3; c | bt",
             "k.vasm:3\n3       VADD \\v, \\v, \\v\n      = VADD V0, V0, V0\n#0  k.vasm:3 in inner: VADD V0, "
             "V0, V0\n"
             "#1  k.vasm:6 in outer: inner V0\n#2  k.vasm:11: outer 0"},
            {"b 3; c | up; up 9; down; frame 0",
             "#1  k.vasm:6 in outer: inner V0\n#2  k.vasm:11: outer 0\n#1  k.vasm:6 in outer: inner V0\n"
             "#0  k.vasm:3 in inner: VADD V0, V0, V0"},
            {"b 3; c; up 2 | break", "Breakpoint 2 at k.vasm:11"},
        });
}

TEST(Commands, StopOnlyAtWarningsThatCanFailARun) {
  for (const bool is_named : {false, true}) {
    Rig rig(
        ".buffer d, u8, [16], IBUFL, out\nVLOOP COMP\n  VINITH_ONCE 1, V0\n  VAGEN A0\n  VSTBU_NPT_ALWS V0, "
        "d[A0]\n");
    rig.settings.check = true;
    Target target = rig.load();
    if (is_named) target.warning_policy.named_errors = base::WarningSet::all();
    Debugger debugger(rig.host(), target, rig);
    play(debugger, rig, "continue");
    EXPECT_TRUE(rig.output.starts_with("[unwritten-output]\n")) << rig.output;
    EXPECT_EQ(debugger.session().stop().reason, is_named ? StopReason::Warning : StopReason::End);
  }
}

/// Scripts abbreviate, so a new command must not take a short name from an old one.
TEST(Commands, KeepTheirShortNames) {
  const std::vector<std::string> first_release{
      "step",   "next",     "finish",  "continue",  "reverse-step", "reverse-next", "reverse-continue",
      "origin", "mismatch", "restart", "run",       "reload",       "break",        "tbreak",
      "watch",  "rwatch",   "awatch",  "condition", "delete",       "disable",      "enable",
      "print",  "x",        "set",     "save",      "info",         "where",        "list",
      "view",   "layout",   "radix",   "help",      "quit"};
  for (const std::string& name : first_release) {
    for (std::size_t length = 1; length <= name.size(); ++length) {
      const std::string prefix = name.substr(0, length);
      if (std::ranges::count_if(first_release,
                                [&](const std::string& other) { return other.starts_with(prefix); }) > 1) {
        continue;
      }
      ASSERT_NE(find_command(prefix), nullptr) << prefix;
      EXPECT_EQ(find_command(prefix)->name, name);
    }
  }
}

TEST(Commands, StopBeforeWarningsAndFaults) {
  check(faulty, {
                    {"c",
                     "[over-read]\nStopped by the warning over-read, before k.vasm:5; I4 2/4\n5       "
                     "VLDBU_NPT src[A0], V0"},
                    {"c | p V0[0]", "V0[0] = 9"},
                    {"c; c | c",
                     "[out-of-bounds]\nStopped by the fault out-of-bounds, before k.vasm:6; I4 3/4\n6       "
                     "VSTBU_NPT_ALWS V0, dst[A0]"},
                    {"c; c; rn 3 | p {I4, dst[0]}", "{I4, dst[0]} = {0, 0}"},
                    {"c; c; set A0 = 0; set V0 = 7; c | p dst[0]", "dst[0] = 7"},
                });
}

TEST(Commands, FindTheStoreThatLeftAHole) {
  check(keep, {{"origin dst[1, 2] | p {I3, I4}; p V1[2]", "{I3, I4} = {1, 0}\nV1[2] = 0"}});
  // The tile that used this copy of `result` before did write the element.
  std::string holed = tiled;
  holed.insert(holed.find("VSTBU"), "[V3] ");
  holed.insert(holed.find("VAGEN"), "VINITH_ONCE y == 0, V3\n");
  check(holed,
        {{"origin dst[3, 5]",
          "dst[3, 5] was copied from result[1, 5] at k.vasm:16\n"
          "result[1, 5] was left out by lane 5 of the store at k.vasm:15, whose predicate is 0\n"
          "k.vasm:15 in double; tile y 1/2, x 0/2; I4 1/2\n15      [V3] VSTBU_NPT_ALWS V1, result[A0]"}});
}

TEST(Commands, FollowTiles) {
  check(
      tiled,
      {
          {"b 13 if y == 1 && x == 0; c | p V0[1]; p window[1, 0]", "V0[1] = 33\nwindow[1, 0] = 48"},
          {"b 15; c; finish tile | p {y, x, dst[1, 1]}", "{y, x, dst[1, 1]} = {0, 1, 34}"},
          {"watch dst[3, 9]; c | p {y, x, dst[3, 9]}", "{y, x, dst[3, 9]} = {1, 1, 114}"},
          {"rwatch src[2, 0]; c | p {y, x}", "{y, x} = {1, 0}"},
          {"c | origin dst[3, 5]",
           "dst[3, 5] was copied from result[1, 5] at k.vasm:15\nresult[1, 5] was written by lane 5 of the "
           "store at k.vasm:14\n"
           "k.vasm:14 in double; tile y 1/2, x 0/2; I4 1/2\n14      VSTBU_NPT_ALWS V1, result[A0]"},
          {"origin dst[0, 9] | p V1[1]", "V1[1] = 18"},
          {"s 3 | origin dst[0, 0]", "No store has written dst[0, 0] up to here."},
          {"s 3 | origin window[1, 1]",
           "window[1, 1] was copied from src[1, 1] at k.vasm:9\nNo store has written src[1, 1] before that.\n"
           "k.vasm:9; tile y 0/2, x 0/2\n9       FETCH src[2 * y, 8 * x], window"},
          {"c; set dst[0, 0] = 1 | origin dst[0, 0]", "dst[0, 0] has the value that a set gave it."},
          {"b 12 if y == 1; c | origin result[0, 0]", "No store has written result[0, 0] up to here."},
      });
}

TEST(Commands, RefuseWhatIsWrong) {
  const std::vector<Exchange> mistakes{
      {"stpe", "there is no command 'stpe'; did you mean step?"},
      {"rev", "'rev' could be reverse-step, reverse-next or reverse-continue"},
      {"step -1", "the count is -1, but may not be negative; the form is: step [N]"},
      {"finish I5", "the level must be I1, I2, I3, I4 or tile, but found 'I5'"},
      {"continue 2", "continue takes nothing after it, but found '2'"},
      {"break 99", "nothing happens on k.vasm:99 or after it"},
      {"break kepe", "there is no label 'kepe'; did you mean keep?"},
      {"break 9 if V0 > 1", "a condition must be one number"},
      {"break 9 if", "an expression is missing"},
      {"delete 3", "there is no breakpoint '3'"},
      {"print", "print needs more"},
      {"print srk", "nothing is called 'srk'; did you mean src?"},
      {"print V16", "there is no V16; the last is V15"},
      {"print V0[8]", "V0 has the shape [8], so the index 8 must be 0 to 7"},
      {"print src[1, 2, 3]", "src has the shape [4, 16], so it takes at most 2 indices"},
      {"print V0 + src", "an operator cannot join the shapes [8] and [4, 16]"},
      {"print 1 / I4", "this divides 1 by zero"},
      {"print 1 << 63", "the result does not fit 64 bits"},
      {"print (1", "expected ')', but found the end of the line"},
      {"print I4 = 1", "an expression cannot assign"},
      {"print src［0］", "this is a full-width"},
      {"print " + std::string(9999, '('), "nested more than 64 deep"},
      {"print/z 1", "'z' is not a format"},
      {"x 0", "0x0 is in none of the five memories"},
      {"x 0x7fffffffffffffff", "is in none of the five memories"},
      {"set dst[0, 0] = 256", "256 does not fit an element of u8, which takes 0 to 255"},
      {"set V0 = {1, 2}", "there are 2 values for 8"},
      {"set I4 = 2", "2 does not fit I4, which takes 0 to 1"},
      {"set P1 = 2", "P1 is always 1"},
      {"set limit = 2", "'limit' is not a register, a lane, an element or a buffer"},
      {"rwatch I4 + 1", "so nothing reads it"},
      {"origin dst", "origin takes one element, such as dst[0, 0]"},
      {"why V0", "why takes one lane, such as V0[0]"},
      {"why I4", "'I4' is neither an element of a buffer nor a lane of a register"},
      {"why", "there is nothing to explain yet"},
      {"why @1", "there is none yet"},
      {"why V0[0] 0", "the depth must be at least 1"},
      {"print src[3:2]", "src has the shape [4, 16], so the slice 3:2 must rise, and lie within 0:4"},
      {"up", "this is the outermost frame"},
      {"frame 1", "there is no frame 1; this line is in no macro"},
      {"undisplay 1", "there is no display '1'"},
      {"display srk", "nothing is called 'srk'"},
      {"mismatch", "start the debugger with --expect NAME=FILE"},
      {"save dsx a.csv", "dsx"},
      {"view dst pie", "the drawing must be grid, picture or bars"},
      {"help VADX", "did you mean VADD?"},
  };
  for (const auto& [script, expected] : mistakes) {
    Rig rig(keep);
    Debugger debugger(rig.host(), rig.load(), rig);
    EXPECT_FALSE(play(debugger, rig, script + "; print 12345")) << script;
    EXPECT_TRUE(rig.output.starts_with("s:1: error: ") && rig.output.find(expected) != std::string::npos &&
                rig.output.find("12345") == std::string::npos)
        << rig.output;
  }
}

TEST(Commands, FindTheFirstMismatchAndSave) {
  Rig rig(tiled);
  io::Array doubled(base::ElementType::U8, {4, 16});
  for (std::size_t k = 0; k < doubled.size(); ++k) doubled.set(k, 2 * k);
  rig.expected["dst"] = {doubled};
  Debugger debugger(rig.host(), rig.load(), rig);
  play(debugger, rig, "break 12; mismatch | save dst \"my file.npy\"; mismatch");
  EXPECT_EQ(rig.output, "Saved dst to my file.npy.\ndst is as expected.\n");
  EXPECT_EQ(rig.saved["my file.npy"], doubled);

  rig.expected["dst"].array.set(2 * 16 + 11, 0);
  rig.expected["dst"].array.set(3 * 16, 0);
  play(debugger, rig, "reload; mismatch | p {y, x, I4}");
  EXPECT_EQ(rig.output, "{y, x, I4} = {1, 1, 0}\n");
  EXPECT_EQ(debugger.session().marked_element(), 3);
}

TEST(Commands, FindAMismatchInAProbe) {
  io::Array doubled(base::ElementType::U8, {2, 2, 2, 8});
  for (std::size_t k = 0; k < doubled.size(); ++k) {
    doubled.set(k, 2 * (32 * (k / 32) + 8 * (k / 16 % 2) + 16 * (k / 8 % 2) + k % 8));
  }
  doubled.set(32 + 8 + 3, 0);
  std::string undrained = tiled;
  undrained.insert(undrained.find("DRAIN"), ";");
  for (const std::string& source : {tiled, undrained}) {
    Rig rig(source);
    rig.expected["probe.result"] = {doubled};
    Debugger debugger(rig.host(), rig.load(), rig);
    play(debugger, rig, "mismatch");
    EXPECT_TRUE(rig.output.ends_with(
        "probe.result[1, 0, 1, 3] is 102, but should be 0\n"
        "result[1, 3] was written by lane 3 of the store at k.vasm:14\n"
        "k.vasm:14 in double; tile y 1/2, x 0/2; I4 1/2\n14      VSTBU_NPT_ALWS V1, result[A0]\n"))
        << rig.output;
  }
}

TEST(Commands, FindTheFirstExtraRow) {
  io::Array rows(base::ElementType::U8, {4, 16});
  for (std::size_t k = 0; k < rows.size(); ++k) rows.set(k, 2 * (16 * (3 - k / 16) + k % 16));
  Rig rig(tiled);
  rig.unordered = {"dst"};
  rig.expected["dst"] = {rows};
  Debugger debugger(rig.host(), rig.load(), rig);
  play(debugger, rig, "mismatch");
  EXPECT_EQ(rig.output, "dst is as expected.\n");
  rig.expected["dst"].array.set(16 + 9, 0);
  play(debugger, rig, "reload; mismatch | p {y, x, I4}");
  EXPECT_EQ(rig.output, "{y, x, I4} = {1, 0, 0}\n");
}

TEST(Commands, ReloadKeepsBreakpoints) {
  Rig rig(keep);
  Debugger debugger(rig.host(), rig.load(), rig);
  play(debugger, rig, "b 17 if I4 == 2; b add; watch total; disable 2; c");
  rig.source = "\n\n" + keep;
  for (std::size_t at = 0; (at = rig.source.find("total")) != std::string::npos;) {
    rig.source.replace(at, 5, "sums");
  }
  play(debugger, rig, "reload; c | info breakpoints; p I4");
  EXPECT_EQ(rig.output,
            "Num  Type    On   Hits  What\n1    break   yes  1     k.vasm:19 if I4 == 2\n"
            "2    break   no   0     k.vasm:14 (add)\nI4 = 2\n");

  rig.source = "VLOOP NONSENSE";
  EXPECT_FALSE(debugger.execute("reload"));
  play(debugger, rig, "p I4");
  EXPECT_EQ(rig.output, "I4 = 2\n");
}

TEST(Commands, AnInterruptedRunGoesOn) {
  Rig rig(keep);
  Debugger debugger(rig.host(), rig.load(), rig, {.spacing = 4});
  rig.polls_left = 3;
  play(debugger, rig, "continue; print 1");
  EXPECT_TRUE(rig.output.starts_with("Interrupted at k.vasm:") && !rig.output.ends_with("1 = 1\n"))
      << rig.output;
  play(debugger, rig, "continue | p total[1]");
  EXPECT_EQ(rig.output, "total[1] = 240\n");
}

TEST(Commands, HelpExplainsEverything) {
  Rig rig(keep);
  Debugger debugger(rig.host(), rig.load(), rig);
  const auto explains = [&](std::string_view topic) {
    return play(debugger, rig, fmt::format("help {}", topic)) && rig.output.starts_with(topic);
  };
  for (const CommandInfo& command : commands()) EXPECT_TRUE(explains(command.name)) << command.name;
  for (const isa::Form& form : isa::forms()) EXPECT_TRUE(explains(form.mnemonic)) << form.mnemonic;
  for (const auto& row : isa::load_distributions()) EXPECT_TRUE(explains(row.name)) << row.name;
  for (const auto& row : isa::store_distributions()) EXPECT_TRUE(explains(row.name)) << row.name;
  for (const auto& row : isa::conditions()) EXPECT_TRUE(explains(row.name)) << row.name;
  // Each directive in the manual's tables.
  for (const char* page : {"/docs/language.md", "/docs/frames.md"}) {
    std::ifstream manual(std::string(VCOP_SOURCE_DIR) + page);
    ASSERT_TRUE(manual) << page;
    for (std::string line; std::getline(manual, line);) {
      EXPECT_TRUE(!line.starts_with("| `.") || line.starts_with("| `..") ||
                  explains(base::first_word(line.substr(3))))
          << line;
    }
  }
  play(debugger, rig, "help vabsdif");
  EXPECT_NE(rig.output.find("abs(s40(a - b))"), std::string::npos);
}

}  // namespace
}  // namespace vcop::debugger::testing
