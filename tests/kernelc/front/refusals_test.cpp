// What the language does not have is refused, once, with its cause and its place.

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/kernelc/front/rig.hpp"

namespace vcop::front_tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A text, and a part of the message that refuses it.
using Refusals = std::initializer_list<std::pair<const char*, const char*>>;

void expect_refused(const std::string& text, const std::string& cause) {
  SCOPED_TRACE(text);
  Compiled compiled = compile_file(text);
  std::erase_if(compiled.diagnostics,
                [](const base::Diagnostic& d) { return d.severity == base::Severity::Warning; });
  EXPECT_TRUE(compiled.kernels.empty());
  ASSERT_THAT(compiled.lines(), ElementsAre(HasSubstr(cause)));
  EXPECT_GT(compiled.diagnostics[0].place.line, 0);
}

std::string numbered(int count, const char* statement) {
  std::string text;
  for (int n = 0; n < count; ++n) text += fmt::format(fmt::runtime(statement), n);
  return text;
}

TEST(Refusals, Files) {
  const Refusals refusals{
      {"typedef short pixel; void f() { __vector x; x = 1; }", "a file holds only kernels"},
      {"void f(int n); void f(int n) { __vector x; x = n; }", "cannot be declared without its body"},
      {"void f(short *p) { __vector x; for (int i = 0; i < 2; i++) { __agen g = i * 16; x = p[g]; } }",
       "only a vector pointer can be a base"},
      {"", "has no kernel"},
      {"void f(void) { }", "not '(void)'"},
      {"void f() { };", "only kernels"},
      {"static void f() { }", "only kernels"},
      {"extern \"C\" { void f() { } }", "only kernels"},
      {"void f() { } void f() { }", "already has a kernel"},
      {"void f(int n, int n) { }", "already declared"},
      {"void f(int max) { }", "reserves"},
      {"void f(int V3) { }", "is a vector register"},
      {"void f() { __vector x;", "has no '}'"},
      {"void f(float s) { __vector x; for (int i = 0; i < 2; i++) { x = s; } }", "only a C compiler knows"},
      {"void f(long long s) { __vector x; for (int i = 0; i < 2; i++) { x = s; } }",
       "only a C compiler knows"},
      {"void f(struct S *s) { __vector x; for (int i = 0; i < 2; i++) { x = s->m; } }", "member"},
      {"void f(int *s) { __vector x; for (int i = 0; i < 2; i++) { x = s; } }", "is a list"},
      {"void f(__vptr_scratch32 p) { __vector x; __agen g = 0; x = p[g]; }", "only a C compiler knows"},
  };
  for (const auto& [text, cause] : refusals) expect_refused(text, cause);
}

TEST(Refusals, Bodies) {
  const Refusals refusals{
      {"int half = n / 2; for (int i = 0; i < n; i++) { x = half; }", "no scalar variables"},
      {"for (int i = 1; i < n; i++) { x = 1; }", "starts at the literal 0"},
      {"for (int i = 0; i < n; i += 8) { x = 1; }", "steps by 1"},
      {"for (int i = 0; i < n; i++) x = 1;", "needs braces"},
      {"for (int i = 0; i < 65536; i++) { x = 1; }", "is 65536, but must be 1 to 65535"},
      {"for (int i = 0; i < 2; i++) { for (int j = 0; j < 2; j++) { for (int k = 0; k < 2; k++) { for (int l "
       "= 0; l < 2; l++) { for (int m = 0; m < 2; m++) { x = 1; } } } } }",
       "at most four deep"},
      {"for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { x = 1; } for (int j = 0; j < n; j++) { y "
       "= 1; } }",
       "at most one loop"},
      {"x = 1; foreach (r, n, 4) { for (int i = 0; i < n; i++) { y = x; } }", "no command to belong to"},
      {"foreach (r, n, n) { for (int i = 0; i < n; i++) { x = 1; } }", "must be a constant"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16 + 2; x = a[g]; }", "needs a counter"},
      {"for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { __agen g = (i * n + j) * 16; x = a[g]; } "
       "}",
       "is not such a term"},
      {"for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { __agen g = i * j; x = a[g]; } }",
       "has both 'i' and 'j'"},
      {"for (int i = 0; i < n; i++) { __agen g; x = a[g]; }", "has no address"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; for (int j = 0; j < n; j++) { x = a[g]; } }",
       "does not move with 'j'"},
      {"x = 1; for (int i = 0; i < n; i++) { y = x + x; for (int j = 0; j < n; j++) { z = y; } }",
       "only the innermost loop may compute"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; x = a[g]; x = b[g]; }", "has already set"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; x = a[g]; b[g] = x; x += x; }", "set after a store"},
      {"for (int i = 0; i < n; i++) { x = 1; y = x + 1; }", "an operand is a vector's name"},
      {"for (int i = 0; i < n; i++) { x = 1; y = x >> x; }", "vectors have no '>>'"},
      {"for (int i = 0; i < n; i++) { x = 1; y = x * x + x; }", "a statement is one instruction"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; x = a[g]; b[g] = x + x; }",
       "what a store takes is a vector's name"},
      {"for (int i = 0; i < n; i++) { x = 1; y = 2; z = select(x, x, y); }", "must be the same vector"},
      {"for (int i = 0; i < n; i++) { x = 1; y = (x * x).round(4); }", "only by 8, 15 or 16"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; x = a[g]; b[g] = x.predicate(x).saturate(); }",
       "the last modifier"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 64; (x, y) = w[g].deinterleave(); }", "sixteen words"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 32; x = a[g]; y = b[g]; b[g].interleave() = (x, y); }",
       "come from two loads"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; V1 = a[g]; }", "even"},
      {"x = 1; for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { if (i == 0) y = x; } }",
       "names the innermost loop"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; x = a[g]; if (last(i, n)) b[g] = x; }",
       "guards only a copy or an exit"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; x = a[g]; if (x[0]) goto out; b[g] = x; } out:;",
       "may follow an exit"},
      {"for (int i = 0; i < n; i++) { x = (short)n; }", "the only casts"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16, h = 0; x = a[g]; y = b[h].lookup(x); }",
       "needs _LOOKUP"},
      {"_LOOKUP(8, 1); for (int i = 0; i < n; i++) { __agen g = i * 16, h = 0, k = i * 32; x = a[g]; x += x; "
       "y = b[h].lookup(x); w[k] = y; }",
       "has no operations"},
      {"_LOOKUP(4, 4); for (int i = 0; i < n; i++) { __agen g = i * 16, h = 0, k = i * 32; x = a[g]; y = "
       "b[h].lookup(x); w[k] = y; }",
       "must fit in 8 lanes"},
      {"for (int i = 0; i < n; i++) { __agen g = i * 16; x = a[g]; b[g] = x; b[g] = x; b[g] = x; b[g] = x; "
       "b[g] = x; b[g] = x; b[g] = x; b[g] = x; b[g] = x; }",
       "at most 8 stores"},
      {"__vector v[2];", "no arrays"},
      {";", "no empty statement"},
      {"{ x = 1; }", "free-standing block"},
      {"__vector x;", "already declared"},
      {"__vector abs;", "reserves"},
      {"while (n) { x = 1; }", "no 'while'"},
      {"for (unsigned i = 0; i < n; i++) { x = 1; }", "as an 'int'"},
      {"for (int i = 0; i <= n; i++) { x = 1; }", "test is '<'"},
      {"for (int i = 0; i < n; i++) { }", "never empty"},
      {"for (int i = 0; i < 0; i++) { x = 1; }", "is 0, but must be 1"},
      {"for (int i = 0; i < n; i++) { for (int j = 0; j < i; j++) { x = 1; } }", "a loop's counter"},
      {"foreach (r, 5, 4) { for (int i = 0; i < n; i++) { x = 1; } }", "is 5, but must be 1 to 4"},
      {"foreach (r, n, 4) { x = 1; }", "has none"},
      {"foreach (r, n, 4) { for (int i = 0; i < n; i++) { x = 1; } for (int i = 0; i < n; i++) { y = 1; } }",
       "exactly one nest"},
      {"for (int i = 0; i < n; i++) { foreach (r, n, 4) { x = 1; } }", "outside all loops"},
      {"foreach (r, n, 4) { for (int i = 0; i < n; i++) { __agen g = r * i; x = a[g]; } }",
       "both 'r' and 'i'"},
      {"__agen g; for (int i = 0; i < n; i++) { g = i; x = a[g]; } for (int i = 0; i < n; i++) { b[g] = x; }",
       "an earlier nest"},
      {"for (int i = 0; i < n; i++) { __agen g = 0; x = a[g]; }", "does not move with 'i'"},
      {"for (int i = 0; i < n; i++) { x = 1; if (x[0]) goto out; } y = 1; out:;", "must directly follow"},
      {"for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { x = 1; } if (x[0]) goto out; } out:;",
       "an exit stands in the innermost"},
      {"for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { if (i == 0 && j == 0) y = x; } }",
       "need their brackets"},
      {"for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { if ((i == 0) && last(j, n)) y = x; } }",
       "cannot mix"},
      {"for (int i = 0; i < 2; i++) { for (int j = 0; j < 2; j++) { for (int k = 0; k < 2; k++) { for (int l "
       "= 0; l < 2; l++) { if (last(i, 2) && last(j, 2) && last(k, 2) && last(l, 2)) y = x; } } } }",
       "all four loops"},
  };
  for (const auto& [body, cause] : refusals) expect_refused(kernel_with(body), cause);
}

TEST(Refusals, StatementsInALoop) {
  const Refusals refusals{
      {"x = 0b1;", "not a literal"},
      {"x = 1.5;", "not a literal"},
      {"x = 1ll;", "not a literal"},
      {"x = 08;", "not a literal"},
      {"x = 'a';", "character literals"},
      {"x = sizeof(int);", "sizeof does not take"},
      {"x = (uint16_t)n;", "the only casts"},
      {"x = (unsigned int)n;", "the only casts"},
      {"x = min(n, 2);", "cannot call"},
      {"x = n++;", "only in the head"},
      {"x = (n, 1);", "no comma"},
      {"x = &n;", "cannot take an address"},
      {"x = m;", "not declared"},
      {"x = i + 1;", "a loop's counter"},
      {"x = a[i];", "a loop's counter"},
      {"x = 1 / 0;", "divides 1 by zero"},
      {"n = 1;", "cannot be assigned"},
      {"x = (int)a;", "not a number"},
      {"x = (n ? a : b)[g];", "not a number"},
      {"x = (a + b)[g];", "not a number"},
      {"x = (a + *b)[g];", "cannot be mixed"},
      {"x = a[g + 2];", "a generator"},
      {"x = a[g] + 1;", "never part of a larger"},
      {"x += a[g];", "takes '='"},
      {"b[i] = x;", "needs a generator's name"},
      {"__agen h = -i;", "not such a term"},
      {"__agen h = i * 2 - i;", "not such a term"},
      {"__agen h = i * n / 2;", "not such a term"},
      {"__agen h = i << 3;", "not such a term"},
      {"g += 2;", "cannot be changed"},
      {"__agen h = g;", "another generator"},
      {"x = w[g].ds2();", "32-bit"},
      {"w[g].skip() = x;", "32-bit"},
      {"x = a[g].deinterleave();", "moves a pair"},
      {"(x, y) = a[g];", "not a pair"},
      {"x = a[g].onpt();", "did you mean"},
      {"x = a[g] % CIRC_3K;", "a ring is"},
      {"x = a[g].dist(0, 1, 2, 3, 4, 5, 6, 16);", "must be 0 to 15"},
      {"x = a[g].dist(0, 1, 2, 3, 4, 5, 6, n);", "must be a constant"},
      {"__vector t; x = a[g].dist(0, 0, 0, 0, 0, 0, 0, 0); y = a[g].dist(1, 0, 0, 0, 0, 0, 0, 0); z = "
       "a[g].dist(2, 0, 0, 0, 0, 0, 0, 0); t = a[g].dist(3, 0, 0, 0, 0, 0, 0, 0);",
       "at most 3 different patterns"},
      {"b[g].interleave() = (x, y).predicate(z);", "takes no predicate"},
      {"b[collate(y)] = x.predicate(z);", "takes no predicate"},
      {"b[g].interleave() = (x, x);", "must differ"},
      {"(x, y) = a[g].deinterleave(); b[g].interleave() = (y, x);", "one pair, on one side"},
      {"b[g].interleave() = (x, y); a[g].interleave() = (x, z);", "one pair, on one side"},
      {"b[g].s_scatter(y) = x; a[g].s_scatter(z) = x;", "one vector of offsets"},
      {"b[g] = x.round(1).truncate(1);", "only once"},
      {"b[g] = x.saturate(1, 2, 3);", "0, 1, 2 or 4"},
      {"w[g] = x.saturate(0, 100000);", "no saturation mode"},
      {"u[g] = x.saturate(-1, 5);", "no saturation mode"},
      {"b[g] = x.saturate(33);", "must be 1 to 32"},
      {"b[g].table_npt() = x;", "needs _LOOKUP"},
      {"y = -x;", "no unary '-'"},
      {"y = x != z;", "no '!='"},
      {"y <<= x;", "no '<<='"},
      {"y = x / z;", "no '/'"},
      {"y ^= x ^ z;", "one instruction"},
      {"y = y + x + z;", "must be the same"},
      {"y = (x * x) << 2;", "left only by 1"},
      {"y = x.round(2);", "modifies a store"},
      {"(x, x).minmax();", "must differ"},
      {"(y, z) = minf(y, x);", "must be the same"},
      {"y = mni(x, z);", "did you mean"},
      {"x = 1; x = 2;", "has already set"},
      {"x = y + z; x = a[g];", "has already set"},
      {"if (last(i, n + 1)) y = x;", "must repeat the trip count"},
      {"if (i == 0) { y = x; }", "without braces"},
      {"if (i == 0) y = 1;", "guards only"},
      {"if (x[1]) goto out;", "tests lane 0"},
      {"_LOOKUP(8, 1);", "before the nest"},
  };
  for (const auto& [statements, cause] : refusals) expect_refused(kernel_with(in_loop(statements)), cause);
}

TEST(Refusals, TableCommands) {
  const auto refused = [](const std::string& marker, const std::string& body, const std::string& cause) {
    expect_refused(kernel_with(marker + in_loop("__agen h = 0, k = i * 32; " + body)), cause);
  };
  refused("_LOOKUP(3, 1);", "x = a[g]; y = b[h].lookup(x); w[k] = y;", "1, 2, 4 or 8");
  refused("_LOOKUP(8, 1);", "x = a[g]; y = b[h].lookup(x); w[g] = y;", "generator of its own");
  refused("_LOOKUP(8, 1);", "x = a[g].circ2(); y = b[h].lookup(x); w[k] = y;", "cannot load with circ2");
  refused("_LOOKUP(8, 1);", "x = a[g]; y = b[h].lookup(x);", "must store 'y'");
  refused("_LOOKUP(8, 1);", "x = a[g]; y = b[h].lookup(x); w[k] = x;", "store only 'y'");
  refused("_LOOKUP(8, 1); z = 1;", "x = a[g]; y = b[h].lookup(x); w[k] = y.predicate(z);",
          "can only be the index");
  refused("_LOOKUP(8, 1);", "x = 1; y = b[h].lookup(x); w[k] = y;", "from the command's load");
  refused("_LOOKUP(8, 1);", "x = a[g]; w[k] = x;", "has no table access");
  refused("_EXPAND(b);", "x = a[g]; y = b[h].lookup(x); w[k] = y;", "needs _LOOKUP");
  refused("", "x = a[g]; y = b[expand(x)]; w[k] = y;", "needs _EXPAND");
  refused("z = 1; _HISTOGRAM(8);", "x = a[g]; y = b[h].hist_update(x, z);", "must be set after _HISTOGRAM");
  refused("_HISTOGRAM(8); z = 1;", "x = a[g]; y = b[h].hist_update(x, z); w[k] = y;", "has no store");
  refused("_HISTOGRAM(8);", "x = a[g]; z = u[k].weight_load(); y = b[h].hist_update(x, z);",
          "signedness of its bins");
  refused("_HISTOGRAM(8);", "x = a[g]; z = w[k].weight_load(); y = w[h].hist_update(x, z);", "8 or 16 bits");
}

TEST(Refusals, OneMoreThanEachLimit) {
  const auto limit = [](const std::string& start, int most, const char* statement, const std::string& cause) {
    const Compiled full = compile_file(kernel_with(in_loop(start + numbered(most, statement))));
    EXPECT_EQ(full.kernels.size(), 1) << testing::PrintToString(full.lines());
    expect_refused(kernel_with(in_loop(start + numbered(most + 1, statement))), cause);
  };
  limit("", 8, "__vector v{0} = a[g];", "at most 8 loads");
  limit("", 16, "__vector v{0} = {0};", "at most 16 inits");
  limit("", 7, "__agen h{0} = 0;", "at most 8 generators");
  limit("x = 1;", 40, "x += x;", "at most 40 operations");
  limit("(x, y) = a[g].deinterleave();", 14, "__vector v{0} = {0};", "at most 16 vectors");
  // The init and the increment take 3 parameters, and each store 2 for its base, 4 for its bounds and 1 for
  // its word.
  limit("x = 1;", 7, "(b + {0})[g] = x.saturate(n, {0});", "needs at least 59");
}

TEST(Recovery, ReportsEachFaultyStatementAndNothingThatFollowsFromOne) {
  const Compiled compiled = compile_file(R"(void f(__vptr_int16 a, int n) {
  __vector x, y;
  int half = n / 2;
  for (int i = 0; i < half; i++) {
    __agen g = i * 16 + 2;
    x = a[g];
    y = x >> x;
    y = x +;
    a[g] = y;
  }
}
int broken(int n) { return n; }
void g() { for (int i = 0; i < 2; i++) { V0 = typo; V1 = typo; } })");
  EXPECT_THAT(compiled.lines(), ElementsAre(HasSubstr("3:3: syntax"), HasSubstr("5:25: bad-address"),
                                            HasSubstr("7:9: operand"), HasSubstr("8:12: syntax"),
                                            HasSubstr("12:1: syntax"), HasSubstr("13:47: unknown-name")));
  EXPECT_THAT(compiled.diagnostics[2].notes[0].message, HasSubstr("shift left by a negative vector"));
}

}  // namespace
}  // namespace vcop::front_tests
