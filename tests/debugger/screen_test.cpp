#include "debugger/tui/screen.hpp"

#include <gtest/gtest.h>

#include "base/text.hpp"
#include "tests/debugger/rig.hpp"

namespace vcop::debugger::testing {
namespace {

constexpr Size small{80, 24};
constexpr Size large{160, 50};

struct Typist {
  explicit Typist(const std::string& source) : rig(source), screen(rig.host(), rig.load()) {}

  void type(std::u32string_view keys) {
    for (const Key pressed : keys) screen.press(pressed);
  }
  std::string text(Size size = small, Palette palette = Palette::Blocks) {
    return screen.draw(size, palette).text();
  }

  /// The words on the screen that have a tone, from left to right and from top to bottom.
  std::string words_in(Tone tone, Size size = small) {
    const Canvas canvas = screen.draw(size, Palette::Ascii);
    std::string words;
    for (int n = 0; n < size.width * size.height; ++n) {
      const ScreenCell& cell = canvas.at(n / size.width, n % size.width);
      const bool belongs = cell.style.tone == tone && cell.glyph != U' ';
      if (belongs || !words.ends_with(' ')) words += belongs ? base::to_utf8(cell.glyph) : " ";
    }
    return words;
  }

  Rig rig;
  Screen screen;
};

TEST(Screen, ShowsTheState) {
  struct View {
    const std::string& source;
    std::u32string_view keys;
    Size size;
    std::vector<std::string_view> expected;
  };
  const std::vector<View> views{
      {keep,
       U"n 3\ns 2\n",
       small,
       {"11▶  [V1] VSTBU", "I3 1/4 ████░░", "A0 dst + 24", "V0   25  26  27  28", "V15"}},
      {keep,
       U"s 3\n",
       large,
       {"V0  pixels", "next: VCMPGT V0, V2, V1 · d = 1 where a > b", "load V0 miss src + 0..31"}},
      {keep,
       U"n 2\nlayout par\n",
       small,
       {"trunc(1) sat(0, 30)", "I3: 4 trips", "00054000 dst + 0", "20 for V2"}},
      {keep, U"set V0 = -2\nradix hex\n", small, {"fffffffffe"}},
      {keep, U"set V0 = -2\nradix unsigned\n", small, {"1099511627774", "of 16"}},
      {keep, U"c\nview dst\n", small, {"dst u8 [4, 16]", "1│   0   0   0   0  10  11  11  12"}},
      {keep,
       U"n 4\nlayout pipe\n",
       small,
       {"IBUFH   W", "stores  1 for IBUFH", "load V0 hit  src + 0..31, 75% hit"}},
      {keep, U"help\n", small, {"1 to 20 of", "reverse-step"}},
      {keep, U"help\n\n\n", small, {"leave the debugger"}},
      {tiled,
       U"b 6 if x\nc\n",
       large,
       {"from line 13", "y 0/2, x 1/2", "VCOP   owns WBUF IBUFLB IBUFHB",
        "FETCH  src[0, 8] → window[0, 0], 8 B x 2"}},
      {tables, U"fin\nview bins\n", small, {"0│   2   0   2   0", "1│   0   2   0   2"}},
      {tables, U"fin\nview bins bars\n", small, {"added up", "2│█████ █████ █████ █████"}},
      {tables, U"fin\ns\nview\n", small, {"-511\n", "wraps to ring[0]", "  0│    0   -1"}},
      {faulty, U">>", small, {"fault: out-of-bounds", "6▶"}},
  };
  for (const View& view : views) {
    Typist typist(view.source);
    for (const Key pressed : view.keys) {
      typist.screen.press(pressed);
      if (pressed == key::enter) typist.text(view.size);
    }
    const std::string text = typist.text(view.size);
    for (const std::string_view expected : view.expected) {
      EXPECT_NE(text.find(expected), std::string::npos) << expected << " is not in\n" << text;
    }
  }
}

TEST(Screen, KeepsTheSourceAndTheTileInView) {
  Typist typist(tiled);
  for (const auto keys : {U"b 12 if y == 1\nc\n", U"x/32 src\n", U"view src picture\n"}) {
    typist.type(keys);
    const base::SourceFile screen("", typist.text());
    EXPECT_NE(screen.line(1).find("y 1/2, x 0/2"), std::string::npos) << screen.text();
    for (int row = 3; row < 3 + 8; ++row) {
      EXPECT_FALSE(screen.line(row).starts_with("─")) << screen.text();
    }
  }
  EXPECT_TRUE(typist.text({40, 24}).starts_with(" breakpoint 1 │ y 1/2, x 0/2"));
}

TEST(Screen, ShowsARegistersNameOnlyWhereItIsUsed) {
  Typist typist(keep);
  typist.type(U"s\n");
  EXPECT_NE(typist.text(large).find("V0  pixels"), std::string::npos);
  typist.type(U"until 17\n");
  EXPECT_EQ(typist.text(large).find("V0  pixels"), std::string::npos);
}

TEST(Screen, MarksLanesAndBytes) {
  Typist typist(keep);
  typist.type(U"n 2\ns\n");
  EXPECT_EQ(typist.words_in(Tone::Changed), " 17 18 19 20 21 22 23 24 ");
  typist.type(U"s\n");
  EXPECT_EQ(typist.words_in(Tone::Changed), " 1 1 1 1 ");
  EXPECT_NE(typist.words_in(Tone::Faint).find(" 17 18 19 20 V8 "), std::string::npos);
  typist.type(U"view src\n");
  EXPECT_EQ(typist.words_in(Tone::Read), " 17 18 19 20 21 22 23 24 ");
  typist.type(U"s\nview dst\n");
  EXPECT_EQ(typist.words_in(Tone::Written), " 10 11 11 12 ");
  typist.type(U"c\norigin dst[2, 3]\n");
  EXPECT_EQ(typist.words_in(Tone::Marked), " 36 lane 3 ");
  typist.type(U"origin V1[3]\n");
  EXPECT_EQ(typist.words_in(Tone::Marked), " 1 ");
}

TEST(Screen, DrawsPicturesInHalfBlocks) {
  Typist typist(".buffer image, u8, [2, 1], WBUF = {0, 255}\nVLOOP COMP\n");
  typist.type(U"view image picture\n");
  const Canvas canvas = typist.screen.draw(small, Palette::Colours);
  EXPECT_TRUE((canvas.at(11, 40) == ScreenCell{U'▀', {16, 16}}));
  EXPECT_TRUE((canvas.at(19, 40) == ScreenCell{U'▀', {231, 231}}));
  EXPECT_NE(typist.text(small, Palette::Blocks).find("█████████\n"), std::string::npos);
  EXPECT_NE(typist.text(small, Palette::Ascii).find("@@@@@@@@@\n"), std::string::npos);
}

TEST(Screen, EditsAndCompletes) {
  const std::vector<std::pair<std::u32string, std::string>> lines{
      {U"rev\t", "reverse-"},
      {U"br\tk\t", "break keep"},
      {U"p 1 + pi\t", "p 1 + pixels"},
      {U"view t\t p\t", "view total picture"},
      {U"help vabsd\t", "help VABSDIF"},
      {U"info pi\t", "info pipeline"},
      {U"p 1\np 2\nx\x10\x10", "p 1"},
      {U"p 1\nx\x10\x0Ey", "xy"},
      {U":one two\x17é\x02\x02!\x05\x7F", "one!"},
  };
  for (const auto& [keys, expected] : lines) {
    Typist typist(keep);
    typist.type(keys);
    EXPECT_NE(typist.text().find("(vcop) " + expected + "\n← →"), std::string::npos) << typist.text();
  }
}

TEST(Screen, StepsWithSingleKeys) {
  Typist typist(keep);
  const auto time_after = [&](std::u32string_view keys) {
    typist.type(keys);
    return typist.screen.debugger().session().state().time();
  };
  EXPECT_EQ(time_after(std::u32string{key::right, key::right, key::right, key::left}), 2);
  EXPECT_EQ(time_after(U"]]["), 5);
  EXPECT_EQ(time_after(U"step 2\n\n"), 9);
  EXPECT_EQ(time_after(std::u32string{key::function(9), U'>', U'>', U'<'}), 12);
  EXPECT_EQ(time_after(std::u32string{key::function(9), U'<'}), 0);
}

TEST(Screen, FitsAnySize) {
  Typist typist(tiled + "; 宽\t\x1b[2J\n");
  typist.type(U"b 14\nc\n");
  for (int n = 0; n < 150; ++n) {
    const Size size{n * 37 % 170, n * 11 % 57};
    typist.screen.press(
        std::array{key::tab, key::function(4), key::tab, key::function(10), key::function(3)}[n % 5]);
    const std::string text = typist.text(size);
    EXPECT_EQ(text.find('\x1b'), std::string::npos);
    EXPECT_TRUE(size.width < 8 || size.height < 1 || text.find("(vcop)") != std::string::npos) << text;
  }
}

}  // namespace
}  // namespace vcop::debugger::testing
