// Text, expressions, macros, arguments and limits.

#include <map>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/reporter.hpp"
#include "base/text.hpp"
#include "link/formula_table.hpp"
#include "tests/asm/assembled.hpp"

namespace vcop::assembler {
namespace {

/// The value of the last constant.
std::int64_t last_constant(const std::string& text, const Options& options = {}) {
  return assembled(text, options).constants.back().value;
}

std::string times(int count, const std::string& text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

Options with_files(std::map<std::string, std::string> files) {
  return {.read_source = [files = std::move(files)](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  }};
}

TEST(Expressions, FollowC) {
  // clang-format off
  const std::vector<std::pair<std::string, std::int64_t>> cases{
      {"010", 10}, {"0XfF", 255}, {"0B101", 5}, {"9223372036854775807", INT64_MAX},
      {"2 + 3 * 4", 14}, {"10 - 3 - 2", 5}, {"64 / 4 / 2", 8}, {"1 << 2 + 1", 8}, {"1 << 2 < 5", 1},
      {"3 > 2 > 1", 0}, {"1 < 2 == 1", 1}, {"6 & 2 == 2", 0}, {"1 | 6 ^ 3 & 5", 7}, {"1 || 0 && 0", 1},
      {"2 | 1 && 0", 0}, {"2 <= 2", 1}, {"2 >= 3", 0}, {"2 != 3", 1}, {"5 && 7", 1},
      {"-7 / 2", -3}, {"-7 % 2", -1}, {"7 % -2", 1}, {"-7 >> 1", -4}, {"-1 << 63", INT64_MIN},
      {"(-1 << 63) % -1", 0}, {"- -3", 3}, {"2--3", 5}, {"~5", -6}, {"!5 + !0", 1}, {"+4", 4}, {"-2 * -3", 6},
      {"0 ? 1 : 0 ? 2 : 3", 3}, {"1 ? 0 ? 4 : 5 : 6", 5}, {"1 + 1 ? 7 : 8", 7},
      {"0 && 1 / 0", 0}, {"2 || 1 / 0", 1}, {"1 ? 2 : 1 / 0", 2}, {"0 ? 1 << 99 : 3", 3},
      {"min(3, -1, 2)", -1}, {"MAX (3, 9)", 9}, {"abs(-4)", 4},
      {"ceildiv(7, 2)", 4}, {"ceildiv(8, 2)", 4}, {"ceildiv(-7, 2)", -3}, {"ceildiv(-7, -2)", 4},
      {"align(33, 32)", 64}, {"align(32, 32)", 32}, {"align(10, 3)", 12}, {"align(-5, 4)", -4},
      {"pick(1, {1 / 0, 6,\n 7,})", 6},
      {"b", 0x50000}, {"b + 3", 0x50003}, {"sizeof(b)", 30}, {"pitch(b)", 10}, {"sizeof(f)", 96}, {"pitch(f)", 16},
  };
  // clang-format on
  for (const auto& [text, value] : cases) {
    EXPECT_EQ(last_constant(".buffer b, u16, [3, 5], IBUFL\n.frame f, s32, [2, 3, 4]\n.const x = " + text),
              value)
        << text;
  }
}

TEST(Text, MayComeFromAnyEditor) {
  const std::vector<std::string> sources{
      base::decode_text(base::as_bytes("\xEF\xBB\xBF.const a = 7"), "a.vasm"),
      ".const b = 1\r\n\r\n.const a = 7\r\n",
      ".const b = 1\r.const a = 7\r",
      "\t.CONST\ta\t=\t7\t\f",
      ".const a = 7 ; \xD6\xD0\xCE\xC4 \" { \\",
      std::string(".const a = 7 // \0\xFF", 18),
      ".assert 1, \"; // { \\\" \xC3\xA9\"\n.const a = 7",
      ".const A = 1\n.const a = 7",
      ".const v16 = 1\n.const a00 = 2\n.const min = 4\n.const in = v16 + a00 + min",
  };
  for (const std::string& source : sources) EXPECT_EQ(last_constant(source), 7) << source;
  EXPECT_TRUE(assembled("").steps.empty());
  EXPECT_EQ(complaints(".const a = \xD6\xD0"),
            "bad-character: the byte 0xD6 is not ASCII text, so it may stand only in a comment or a string");
}

TEST(Macros, ExpandAsText) {
  const std::vector<std::pair<std::string, std::int64_t>> cases{
      {".macro m a, b\n.const x = \\a * \\b\n.endm\nm 1 + 2, min(3, 4)", 7},
      {".macro m, a, ab\n.const x = \\ab\\a\n.endm\nm 1, 2", 21},
      {".macro m n\n.const \\n_size = 5\n.endm\nm row\n.const x = row_size", 5},
      {".macro m list\n.const x = pick(2, \\list)\n.endm\nm {4, 5,\n 6}", 6},
      {".macro m sign\n.const x = \\sign 3\n.endm\nm -", -3},
      {".macro down n\n.if \\n == 0\n.const x = 9\n.else\ndown \\n - 1\n.endif\n.endm\ndown 63", 9},
      {".macro make name, n\n.macro \\name k\n.const x = \\n + \\k\n.endm\n.endm\nmake add, 10\nadd 1", 11},
      {".rept 3, i\n.rept i, j\n.const x\\i\\j = 10 * i + j\n.endr\n.endr", 21},
      {".rept 3, k\n.const t = k * k\n.endr\n.const x = t", 4},
      {".const x = 1\n.rept 0, k\nnonsense\n.endr\n.rept 2, k\n.endr", 1},
      {".if 0\n.if 1\nnonsense\n.else\nnonsense\n.endif\n.else\n.const x = 2\n.ENDIF", 2},
      {".const x = 3\n.if 0\n\xEF\xBC\x8C ((\n.endif", 3},
  };
  for (const auto& [text, value] : cases) EXPECT_EQ(last_constant(text), value) << text;
}

TEST(Includes, LookBesideTheFileAndThenInEachFolder) {
  Options options = with_files({{"sub/a", ".include \"b\"\n.include \"c\""},
                                {"sub/b", ".const b = 1"},
                                {"one/b", ".const b = 2"},
                                {"one/c", ".const c = 10"},
                                {"two/c", ".const c = 20"}});
  options.include_folders = {"one/", "two"};
  EXPECT_EQ(last_constant(".include \"sub/a\"\n.const x = b + c", options), 11);

  options.read_source = [](const std::string&) -> std::optional<std::string> {
    throw base::Error("cannot-read", {}, "it is a folder");
  };
  EXPECT_EQ(complaints(".include \"sub\"", options), "include: it is a folder");
}

TEST(Contents, ComeFromAFileBesideTheSource) {
  Options options = with_files({{"sub/a", ".buffer b, u8, [2], WBUF = file(\"b.csv\")"}});
  options.read_contents = [](const std::string& path, const isa::Buffer& buffer) {
    if (path != "sub/b.csv") throw base::Error("cannot-read", {}, "no " + path);
    return std::vector<std::uint8_t>(buffer.bytes(), 9);
  };
  EXPECT_EQ(assembled(".include \"sub/a\"", options).buffers[0].contents, (std::vector<std::uint8_t>{9, 9}));
  EXPECT_EQ(complaints(".buffer b, u8, [2], WBUF = file(\"b.csv\")", options), "contents: no b.csv");
}

TEST(Arguments, ComeFromTheCallerAndFromShapes) {
  const std::string source = R"(
    .arg height = 1000
    .arg width = 1001
    .arg half = width / 2
    .arg length = 4
    .assert width % 2 == 0, "odd"
    .buffer dst, u8, [height, width], IBUFH
    .buffer src, u8, [height, width], IBUFL, in
    .if height == 3
    .buffer table, u8, [length], WBUF, tables: 2
    .endif
    .const x = ((height * 100 + width) * 100 + half) * 100 + length)";
  Options options;
  options.supplied_shape = [](const std::string& buffer, std::size_t rank) -> std::optional<base::Shape> {
    if (rank != 2 || buffer == "dst") return std::nullopt;
    return buffer == "src" ? base::Shape{3, 16} : base::Shape{2, 9};
  };
  EXPECT_EQ(last_constant(source, options), 3'16'08'09);
  options.arguments = {{"height", 5}, {"half", 1}};
  EXPECT_EQ(last_constant(source, options), 5'16'01'04);

  const Result result =
      assemble({"test.vasm", ".arg width = 1\n.arg limit = 2"}, {.arguments = {{"widht", 1}}});
  const base::Diagnostic expected{"unknown-argument",
                                  base::Severity::Error,
                                  {"test.vasm"},
                                  "the program has no argument 'widht'; did you mean width?",
                                  {{"it declares width and limit"}}};
  EXPECT_EQ(result.diagnostics, base::Diagnostics{expected});
}

TEST(Limits, AreExact) {
  const auto parentheses = [](int n) { return ".const a = " + times(n, "(") + "1" + times(n, ")"); };
  const auto signs = [](int n) { return ".const a = " + times(n, "-") + "1"; };
  const auto choices = [](int n) { return ".const a = " + times(n, "0 ? 1 : ") + "1"; };
  const auto branches = [](int n) { return times(n, ".if 1\n") + times(n, ".endif\n"); };
  const auto repeats = [](int n) { return times(n, ".rept 1\n") + times(n, ".endr\n"); };
  const auto line = [](int n) { return std::string(n, ';'); };
  const auto turns = [](int n) { return fmt::format(".rept {}\n.endr", n); };
  const auto tiles = [](int n) { return fmt::format(".tiles x: {}\n.endtiles", n); };
  const auto frame = [](int n) { return fmt::format(".frame f, u8, [{}]", n); };
  const auto commands = [](int n) { return fmt::format(".rept {}\nVLOOP COMP\n.endr", n); };
  const std::vector<std::tuple<std::string (*)(int), int, std::string>> cases{
      {parentheses, 64, "the expression is nested more than 64 deep"},
      {signs, 64, "the expression is nested more than 64 deep"},
      {choices, 64, "the expression is nested more than 64 deep"},
      {branches, 64, ".if is nested more than 64 deep"},
      {repeats, 64, ".rept is nested more than 64 deep"},
      {line, 65536, "the line has 65537 bytes, and the limit is 64 KB"},
      {turns, 1'000'000, "the source has more than a million turns of .rept"},
      {tiles, 1'000'000, "the program has more than a million tiles; use larger ones"},
      {frame, 1 << 30, "the dimension is 1073741825, and no array may take more than 1 GB"},
      {commands, 4096,
       "the commands and repeats so far need at least 32776 bytes of parameter blocks, and the largest "
       "memory has 32768"},
  };
  for (const auto& [source, most, message] : cases) {
    EXPECT_EQ(complaints(source(most)), "") << message;
    EXPECT_EQ(complaints(source(most + 1)), "limit: " + message);
  }
}

TEST(Limits, StopWhatWouldRunAway) {
  const std::string wide = std::string(60'000, ';') + '\n';
  std::string doubling = ".tiles c0: 2\n";
  for (int i = 0; i < 30; ++i) doubling += fmt::format(".const c{} = c{} ^ c{}\n", i + 1, i, i);
  std::string parameters;
  for (int i = 0; i < 256; ++i) parameters += fmt::format(", x{}", i);
  const std::vector<std::pair<std::string, std::string>> cases{
      {std::string(1'000'001, '\n'), "the file has more than a million lines"},
      {times(280, wide), "the source has 16800280 bytes, and the limit is 16 MB"},
      {".macro m\n" + wide + ".endm\n" + times(300, "m\n"), "the source expands to more than 16 MB"},
      {".macro m a\nm \\a\\a\n.endm\nm x", "the line expands to more than 64 KB"},
      {".include \"test.vasm\"", "includes are nested more than 64 deep"},
      {".macro m x" + parameters + "\n.endm", "the macro has more than 256 parameters"},
      {".rept 4097, k\n.buffer b\\k, u8, [1], WBUF, scratch\n.endr",
       "the program has more than 4096 scratch buffers"},
      {".rept 65537, k\n.frame f\\k, u8, [1]\n.endr", "the program has more than 65536 buffers and frames"},
      {".frame f, u8, [1]\n.buffer b, u8, [1], IBUFL\n.tiles x: 1\n" + times(4097, "FETCH f, b\n"),
       "the block has more than 4096 transfers"},
      {doubling, "with the constants that it uses, the expression is too long to work out"},
      {".tiles x: 2\n.const a = x" + times(2000, "+x"),
       "with the constants that it uses, the expression is too long to work out"},
      {".frame f, u8, [1 << 30] = each(k: k & 1)",
       "the program's tables and contents take more than 500 million steps to work out"},
  };
  for (const auto& [source, message] : cases) EXPECT_EQ(complaints(source), "limit: " + message);

  const Options every_file{
      .read_source = [](const std::string& path) { return std::string(path == "big" ? 16 << 20 : 0, ' '); }};
  EXPECT_EQ(complaints(".rept 4096, k\n.include \"\\k\"\n.endr", every_file),
            "limit: the source has more than 4096 files");
  EXPECT_EQ(complaints(".include \"big\"", every_file),
            "limit: with this file the source has 16777230 bytes, and the limit is 16 MB");
  EXPECT_THROW(link::Budget().spend_cells(isa::max_table_cells + 1, {}), base::Error);

  const base::Diagnostics many = assemble({"test.vasm", times(60, ".const = 1\n")}, {}).diagnostics;
  ASSERT_EQ(many.size(), 50);
  EXPECT_EQ(many.back().notes.front().message, "the assembler stops after 50 errors");
}

}  // namespace
}  // namespace vcop::assembler
