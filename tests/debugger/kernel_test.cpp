// The debugger in Kernel-C's terms.

#include <regex>

#include "debugger/tui/screen.hpp"
#include "io/output.hpp"
#include "tests/debugger/exchange.hpp"
#include "tests/support/scratch_folder.hpp"

namespace vcop::debugger::testing {
namespace {

const std::string kernel = R"(/* Adds up the squares of each row;
   then halves the sums. */
void rows(__vptr_uint8 in, __vptr_int32 out, unsigned short height)
{
    __vector acc, x, square, down;
    down = -1;
    for (int y = 0; y < height; y++) {
        __agen to = y * 32;
        acc = 0;
        for (int k = 0; k < 2; k++) {
            __agen from = y * 16 + k * 8;
            x = in[from];
            square = x * x;
            acc += square;
        }
        out[to] = acc;
    }
    for (int r = 0; r < height; r++) {
        __vector sum, half;
        __agen at = r * 32;
        sum = out[at];
        half = sum << down;
        out[at] = half;
    }
}
)";

/// src[r, c] is 16r + c, and each of two tiles takes two rows.
const std::string caller = R"(.import "rows.k"
.frame src, u8, [4, 16] = each(k: k)
.frame dst, s32, [4, 8], out
.buffer window, u8, [2, 16], IBUFL
.buffer sums, s32, [2, 8], IBUFH
.tiles y: 2
  FETCH src[2 * y, 0], window
  CALL rows(window, sums, 2)
  DRAIN sums, dst[2 * y, 0]
.endtiles
)";

class KernelC : public ::testing::Test {
 protected:
  KernelC() {
    io::write_file(folder_ / "rows.k", kernel);
    io::write_file(folder_ / "main.vasm", caller);
    rig_.request->kernel.schedule = false;
    target_ = rig_.load();
  }

  std::string output_of(const std::string& script) {
    Debugger debugger(rig_.host(), target_, rig_);
    EXPECT_TRUE(play(debugger, rig_, script)) << script << "\n" << rig_.output;
    return rig_.output;
  }

  test_support::ScratchFolder folder_;
  Rig rig_{driver::Request{.path = folder_ / "main.vasm"}};
  Target target_;
};

TEST_F(KernelC, StopsOnItsLines) {
  EXPECT_EQ(output_of("b rows.k:14; c | c"),
            "Breakpoint 1, rows.k:14 in rows; tile y 0/2; y 0/2, k 1/2\n14      acc += square;\n");
  EXPECT_EQ(output_of("b rows.k:14 if y == 1 && k == 1; c | p x[0]; p square[0]; p acc[0]"),
            "x[0] = 24\nsquare[0] = 576\nacc[0] = 256\n");
  EXPECT_EQ(output_of("b rows; c; c | p window[0, 0]"), "window[0, 0] = 32\n");
  EXPECT_EQ(output_of("b 8; c; c | p window[0, 0]"), "window[0, 0] = 32\n");
  EXPECT_TRUE(
      output_of("b rows.k:13; c | bt")
          .ends_with(
              "#0  rows.k:13 in rows: square = x * x;\n#1  main.vasm:8: CALL rows(window, sums, 2)\n"));
}

TEST_F(KernelC, ItsNamesHideTheProgramsOnlyInside) {
  EXPECT_EQ(output_of("b rows.k:16 if y == 1; c | p y"), "y = 1\n");
  EXPECT_EQ(output_of("b rows.k:22 if r == 1; c | p y"), "y = 0\n");
  EXPECT_EQ(output_of("b 9; c | p y"), "y = 0\n");
}

TEST_F(KernelC, AVectorOutlastsItsRegister) {
  EXPECT_EQ(output_of("b rows.k:23; c | p {x[1], acc[1], sum[1], half[1]}"),
            "{x[1], acc[1], sum[1], half[1]} = {25, 914, 82, 41}\n");
  EXPECT_TRUE(output_of("b rows.k:23; c | why x[1] 1").starts_with("@1 x[1] = 25")) << rig_.output;
  EXPECT_EQ(output_of("b rows.k:14; c; set acc[0] = 100; delete; c | p dst[0, 0]"), "dst[0, 0] = 82\n");
}

TEST_F(KernelC, WatchesAVectorAndNotItsRegister) {
  std::string changes = output_of("watch acc[3] | c; c; c; c; c; c; c");
  std::string lines;
  for (std::size_t at = 0; (at = changes.find("acc[3] ", at)) != std::string::npos; ++at) {
    lines += changes.substr(at + 7, changes.find('\n', at) - at - 6);
  }
  EXPECT_EQ(lines,
            "was set to 0\nchanged from 0 to 9\nchanged from 9 to 130\nchanged from 130 to 0\nchanged from 0 "
            "to 361\n"
            "changed from 361 to 1090\nwas set to 0\n");
}

TEST_F(KernelC, ExplainsInItsNames) {
  const std::string tree = output_of("c | why dst[1, 0]");
  for (const char* expected : {"half[0] = 416", "down[0] = -1", "sum[0] = 832", "acc[0] = 832",
                               "square[0] = 576", "rows.k:13", "y 1, k 1", "src[1, 8] = 24"}) {
    EXPECT_NE(tree.find(expected), std::string::npos) << expected << " is not in\n" << tree;
  }
}

TEST_F(KernelC, NamesItsVectorsOnASmallScreen) {
  Screen screen(rig_.host(), target_);
  screen.debugger().execute("until rows.k:14");
  const std::string text = screen.draw({80, 24}, Palette::Ascii).text();
  EXPECT_TRUE(std::regex_search(text, std::regex("V[0-9]+ +square +0 +1 +4 +9 "))) << text;
}

TEST_F(KernelC, IsHighlighted) {
  Screen screen(rig_.host(), target_);
  screen.debugger().execute("until rows");
  screen.debugger().execute("layout source");
  const Canvas canvas = screen.draw({80, 40}, Palette::Ascii);
  const base::SourceFile text("", canvas.text(true));
  const auto tone_of = [&](std::string_view word) {
    for (int row = 0; row < text.line_count(); ++row) {
      const std::size_t column = text.line(row + 1).find(word);
      if (column != std::string_view::npos) return canvas.at(row, static_cast<int>(column)).style.tone;
    }
    return Tone::Bad;
  };
  EXPECT_EQ(tone_of("then halves"), Tone::Faint) << text.text();
  EXPECT_EQ(tone_of("__vector"), Tone::Name);
  EXPECT_EQ(tone_of("for (int r"), Tone::Strong);
  EXPECT_EQ(tone_of("r < height"), Tone::Plain);
}

}  // namespace
}  // namespace vcop::debugger::testing
