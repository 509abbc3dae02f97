// The preprocessor: C's meaning, files as people save them, places, and limits.

#include "kernelc/syntax/preprocess.hpp"

#include <map>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/kernelc/front/rig.hpp"

namespace vcop::front_tests {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// The tokens with a blank between them, and then the names of any diagnostics.
std::string expanded(const std::string& text) {
  base::Source source;
  base::Reporter reporter(source, "compiler");
  std::string result;
  reporter.attempt([&] {
    for (const kernelc::Token& token :
         kernelc::preprocess({"main.k", text}, {}, kernelc::GivenMacros::Everywhere, source, reporter)
             .tokens) {
      result += (result.empty() || token.text.empty() ? "" : " ") + token.text;
    }
  });
  for (const base::Diagnostic& diagnostic : reporter.take()) result += " [" + diagnostic.name + "]";
  return result;
}

std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int n = 0; n < count; ++n) result += text;
  return result;
}

TEST(Preprocess, ExpandsAsCDoes) {
  EXPECT_EQ(expanded("#define CAT(a, b) a##b\n#define ONE 1\nCAT(V, 1) CAT(O, NE) CAT(, x)"), "V1 1 x");
  EXPECT_EQ(expanded("#define x x + 1\n#define F(a) a * a\nF(x) F\n(2) F"), "x + 1 * x + 1 2 * 2 F");
  EXPECT_EQ(expanded("#define ALL(...) f(__VA_ARGS__)\nALL(1, 2)"), "f ( 1 , 2 )");
  EXPECT_EQ(expanded("#define E\na E\n#if UNKNOWN || !defined E\nb\n#elif 1 + 1 == 2\nc\n#else\nd\n#endif"),
            "a c");
  EXPECT_EQ(expanded("\n__LINE__ \\\n\n__LINE__ __FILE__ VCOP_HOST_EMULATION"), "2 4 \"main.k\" 0");
  EXPECT_EQ(expanded("#if defined __STDC__ || defined __WAVE__ || defined __cplusplus || "
                     "VCOP_SIMD_WIDTH\nx\n#endif\nand"),
            "and");
  EXPECT_EQ(expanded("0x1E+2 0b1 1.5"), "0x1E + 2 0b1 1.5");
}

TEST(Preprocess, EvaluatesConditionsIn64Bits) {
  for (const std::string condition :
       {"-1 < 0 && -1 > 0u", "1 << 40 > 0xFFFFFFFF", "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "-2u / 2 > 0 && 010L == 8", "(0 && 1 / 0) || (1 ? 2 : 1 / 0)", "(1 ? -1 : 0u) > 0",
        "(-9223372036854775807 - 1) / -1 < 0", "(-9223372036854775807 - 1) % -1 == 0", "'a' == 97 && !true",
        "(~5 & 7 | 8) == (11 ^ 1)", "defined F && defined(F) && F(2) == 3 && !F"}) {
    EXPECT_EQ(expanded("#define F(x) (x + 1)\n#if " + condition + "\nyes\n#endif\n#if !(" + condition +
                       ")\nno\n#endif"),
              "yes")
        << condition;
  }
  for (const std::string condition :
       {"", "1.5", "1 2", "1) + (1", "sizeof(int)", "\"a\"", "99999999999999999999", "defined", "$if"}) {
    EXPECT_EQ(expanded("#if " + condition + "\n#endif"), " [preprocessor]") << condition;
  }
}

TEST(Preprocess, TakesTheNewDefinitionOfAMacro) {
  EXPECT_EQ(expanded("#define A 1\nA\n#define A 2\nA"), "1 2 [macro-redefined]");
  EXPECT_EQ(expanded("#define A (1 + 2)\n#define A  (1  +  2) // again\nA"), "( 1 + 2 )");
  EXPECT_EQ(expanded("#define A 1\n#undef A\n#define A 2\nA"), "2");
}

TEST(Preprocess, ReadsFilesAsTheyAreSaved) {
  EXPECT_EQ(expanded("\xEF\xBB\xBF"
                     "a // no newline"),
            "a");
  EXPECT_EQ(expanded("#define A 1 \\ \t\r\n + 2\r\nA\rb\x1A"), "1 + 2 b");
  EXPECT_EQ(expanded("// joined \\\nto this\na/\\\n* \xB5\0 */b"s), "a b");
  EXPECT_EQ(expanded("#if 0\nit's \"odd \x01\xFF \\u12 ?\?/\n#nonsense\n#if\n#elif\n#include "
                     "<none\n#endif\n#else words\na\n#endif MORE"),
            "a");
  EXPECT_EQ(
      expanded("/* a\n */ # /* b\n */ define A 1\n#\n#ifdef A;\nA\n#endif;\n#pragma any thing\n#line 7"),
      "1");
}

TEST(Preprocess, ReportsDirectives) {
  EXPECT_THAT(compile_file("#error it's wrong\n#warning hm\n#defin X\nvoid f() {}").lines(),
              ElementsAre("1:1: preprocessor: #error it's wrong", "2:1: warning-directive: #warning hm",
                          HasSubstr("did you mean define")));
  const auto only_error = [](const std::string& text) { return compile_file(text).lines(); };
  EXPECT_THAT(only_error("\n#ifdef A\n#if 1\n#endif"),
              ElementsAre("2:1: preprocessor: this #ifdef has no #endif"));
  EXPECT_THAT(only_error("#else"), ElementsAre(HasSubstr("has no #if")));
  EXPECT_THAT(only_error("#if 1 +\n#endif"), ElementsAre(HasSubstr("1:1: preprocessor: this condition")));
  EXPECT_THAT(only_error("#if 1 / 0\n#endif"), ElementsAre(HasSubstr("divides by zero")));
  EXPECT_THAT(only_error("#define F(a, b) a\n  F(1)"),
              ElementsAre("2:3: preprocessor: this macro is given too few arguments"));
  EXPECT_THAT(only_error("#define F(a) a\nF(1"), ElementsAre(HasSubstr("no ')'")));
  EXPECT_THAT(only_error("a /* b"), ElementsAre("1:3: syntax: this comment has no '*/'"));
  EXPECT_THAT(only_error(kernel_with("x = \xC2\xA0 1;")), ElementsAre(HasSubstr("2:5: bad-character")));
}

TEST(Preprocess, FindsIncludes) {
  const std::map<std::string, std::string> headers{
      {"sub/a.h", "#pragma once\n#include \"b.h\"\nvoid NAME() {}"},
      {"sub/b.h", "#include <c.h> // why"},
      {"lib/c.h", "#define NAME f"}};
  const std::string text =
      "#include <vcop.h>\n#define HEADER \"sub/a.h\"\n#include HEADER\n#include \"sub\\a.h\"";
  const Compiled compiled = compile_file(text, headers, {.include_folders = {"lib"}});
  ASSERT_THAT(compiled.lines(), ElementsAre());
  EXPECT_EQ(compiled.kernels.at(0).name, "f");
  EXPECT_THAT(compile_file(text, headers).lines(), ElementsAre("1:1: include: cannot find the file 'c.h'"));
}

TEST(Preprocess, SaysWhichGivenMacrosItUsed) {
  const Compiled compiled =
      compile_file("#ifdef A\n#endif\n#if defined(B)\n#endif\n#if 0\nD\n#endif\nvoid C() {}", {},
                   {.macros = {{"A", ""}, {"B", "1"}, {"C", "f"}, {"D", "2"}}});
  EXPECT_THAT(compiled.used_macros, ElementsAre("A", "B", "C"));
  EXPECT_EQ(compiled.kernels.at(0).name, "f");
  EXPECT_THAT(compile_file("", {}, {.macros = {{"1x", "2"}}}).lines(),
              ElementsAre(HasSubstr("cannot be defined")));
}

TEST(Preprocess, LeadsFromAnErrorToEachMacroAndInclude) {
  const Compiled compiled =
      compile_file("#define OUTER(v) v = INNER\n#include \"a.h\"",
                   {{"a.h", "#define INNER 1 + \\\n\t/* a */ typo\nvoid f() {\n  OUTER(V0);\n}"}});
  ASSERT_THAT(compiled.lines(), ElementsAre(HasSubstr("2:10: unknown-name")));
  std::string notes;
  for (const base::Note& note : compiled.diagnostics[0].notes) {
    notes +=
        fmt::format("{}:{}:{}+{} ", note.place.file, note.place.line, note.place.column, note.place.length);
  }
  EXPECT_EQ(notes, "main.k:1:22+5 a.h:4:3+9 main.k:2:1+14 ");
}

TEST(Preprocess, KeepsAStatementOnTheLineThatUsesAMacro) {
  const Compiled compiled = compile_file(
      "#define sum V9\n#define ONE 1\nvoid f() { for (int i = 0; i < 2; i++) {\n  sum = ONE;\n} }");
  EXPECT_EQ(compiled.kernels.at(0).commands[0].command.body[0].span, (base::Span{0, 4, 3, 9}));
}

TEST(Limits, StopNestingAndGrowth) {
  const auto expect_limit = [](const std::string& text) {
    EXPECT_THAT(compile_file(text).lines(), ElementsAre(HasSubstr(": limit: "))) << text.substr(0, 100);
  };
  expect_limit("#include \"main.k\"");
  expect_limit("#include __FILE__");
  expect_limit(std::string(9 << 20, ' '));
  expect_limit("#if " + repeated("(", 5000) + "\n#endif");
  expect_limit("#define A " + repeated("!", 150) + "\n#if A A A 1\n#endif");
  expect_limit("#define F(x) x\n" + repeated("F(", 300) + repeated(")", 300));
  expect_limit("#define E()\n" + repeated("E()", 30000));
  expect_limit("#define F(x) " + repeated("x ", 2000) + "\nF(F(F(1)))");
  expect_limit("#define C(x) x##x\n#define D(x) C(x)\n#define E(x) " + repeated("x ", 1000) + "\nE(" +
               repeated("D(", 60) + "a" + repeated(")", 61));
  expect_limit("void f(" + repeated("int p, ", 1025));
  expect_limit("#define P a" + repeated("##a", 100));
  expect_limit(kernel_with("x = " + repeated("(", 1000)));
  expect_limit(kernel_with("x = " + repeated("-+", 1000)));
  expect_limit(kernel_with("x = 1" + repeated("+1", 1000) + ";"));
  expect_limit(kernel_with("x = " + repeated("1?1:", 1000)));
  expect_limit(kernel_with(repeated("for (int i = 0; i < 2; i++) {", 300)));
}

}  // namespace
}  // namespace vcop::front_tests
