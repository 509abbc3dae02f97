// The compiler's warnings, and the checks that it leaves for each call.

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/kernelc/front/rig.hpp"

namespace vcop::front_tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// What compiling a body reports, and then what a call of it does.
std::vector<std::string> reports(const std::string& body, std::int64_t n = 4) {
  const Compiled compiled = compile_file(kernel_with(body));
  std::vector<std::string> lines = compiled.lines();
  for (const isa::Kernel& kernel : compiled.kernels) {
    for (std::size_t command = 0; command < kernel.commands.size(); ++command) {
      for (const std::string& line : call(kernel, {{"n", n}}, command).failed_assertions)
        lines.push_back(line);
    }
  }
  return lines;
}

auto host_differs(const std::string& part) {
  return ElementsAre(AllOf(HasSubstr("host-differs"), HasSubstr(part)));
}

TEST(Warnings, OfTheText) {
  EXPECT_THAT(reports("for (int i = 0; j < n; i++) { x = 1; }"),
              ElementsAre(HasSubstr("2:17: counter-mismatch")));
  EXPECT_THAT(reports(in_loop("x = 0x100000005;")), ElementsAre(HasSubstr("cut to 5")));
  EXPECT_THAT(reports(in_loop("x = 0x0000000005;")), IsEmpty());
  EXPECT_THAT(reports(in_loop("x = 1;") + "__agen g = 0; y = x + x; b[g] = y;"),
              ElementsAre(HasSubstr("trailing-statement")));
  EXPECT_THAT(reports(in_loop("x = 1;") + "__agen g = 0; __vector v; x.print(\"x\");"), IsEmpty());
  EXPECT_THAT(reports("__agen h = 0; z = 1; _LOOKUP(8, 1);" +
                      in_loop("__agen k = i; x = a[g]; y = b[h].lookup(x); w[k] = y;")),
              ElementsAre(HasSubstr("2:15: dropped-statement")));
}

TEST(Calls, CheckTripCounts) {
  const std::string loop = "for (int row = 0; row < n / 8; row++) { x = 1; }";
  EXPECT_THAT(
      reports(loop, 7),
      ElementsAre("range: the trip count of 'row' must be 1 to 65535, but 'n / 8' is 0, where n is 7"));
  EXPECT_THAT(reports(loop, 65535 * 8), IsEmpty());
  EXPECT_THAT(reports(loop, 65536 * 8), ElementsAre(HasSubstr("is 65536")));
}

TEST(Calls, CheckIncrementsOfLoopsThatStep) {
  const auto nest = [](const std::string& rows) {
    return "x = 1; for (int i = 0; i < " + rows +
           "; i++) { for (int j = 0; j < 3; j++) { __agen g = i * n + j * 16; b[g] = x; } }";
  };
  EXPECT_THAT(reports(nest("2"), 32767 + 32), IsEmpty());
  EXPECT_THAT(reports(nest("2"), 32768 + 32),
              ElementsAre(HasSubstr("'g' would move by 32768 bytes when 'i' steps")));
  EXPECT_THAT(reports(nest("1"), 100000), IsEmpty());
}

TEST(Calls, CheckTheCountOfAForeach) {
  const isa::Formula runs = compile_file(kernel_with("foreach (r, n, 4) {" + in_loop("x = r;") + "}"))
                                .kernels.at(0)
                                .commands[0]
                                .runs;
  const auto with = [&](std::int64_t n) {
    return runs.evaluate({.read = [n](const isa::Reference&) { return n; }});
  };
  EXPECT_EQ(with(4), 4);
  EXPECT_THROW(with(5), base::Error);
  EXPECT_THROW(with(0), base::Error);
}

TEST(HostDiffers, InTheOrderOfVectors) {
  EXPECT_THAT(reports(in_loop("y = x + x; x = a[g];")), host_differs("reads the new value of 'x'"));
  EXPECT_THAT(reports("x = 1;" + in_loop("y = x + x; x = a[g];")),
              host_differs("reads the new value of 'x'"));
  EXPECT_THAT(reports(in_loop("__vector v; x = a[g]; if (i == 0) v = x; y = v + x;")),
              host_differs("clears it"));
  EXPECT_THAT(reports(in_loop("x = a[g]; if (i == 0) z = x; y = z + x;")), IsEmpty());
  const std::string butterfly = "__vector d, e; x = a[g]; (d, e) = (x, y).addsub();";
  EXPECT_THAT(reports(in_loop("y = 1;" + butterfly + "z = x + d;")), host_differs("'x' is read again"));
  EXPECT_THAT(reports("y = 1;" + in_loop(butterfly)), host_differs("'y' is read again"));
  EXPECT_THAT(reports(in_loop("y = 1;" + butterfly + "x = d + e; z = x + d;")), IsEmpty());
}

TEST(HostDiffers, InTheOrderOfAccesses) {
  const std::string forwarded = in_loop("x = a[g]; b[g] = x; y = (b + n - 4)[g];");
  EXPECT_THAT(reports(forwarded, 4), host_differs("has not written yet"));
  EXPECT_THAT(reports(forwarded, 400), IsEmpty());
  EXPECT_THAT(
      reports("x = 0; y = 1;" +
              in_loop("b[g] = x; for (int j = 0; j < 2; j++) { __agen h = i * 16 + j * 2; b[h] = y; }")),
      host_differs("it comes first"));
  const std::string in_memory = in_loop("__agen h = i * 0; x = a[h]; y = x + x; a[h] = y;");
  EXPECT_THAT(reports(in_memory, 2), host_differs("misses what the loop stores"));
  EXPECT_THAT(reports(in_memory, 1), IsEmpty());
  EXPECT_THAT(reports(in_loop("x = a[g]; y = x + x; a[g] = y;")), IsEmpty());
}

TEST(HostDiffers, InScalars) {
  EXPECT_THAT(reports(in_loop("x = n - 5u;")), host_differs("the value -1"));
  EXPECT_THAT(reports(in_loop("x = n - 4u;")), IsEmpty());
  EXPECT_THAT(reports(in_loop("x = *(a + n);")), host_differs("element 4"));
  EXPECT_THAT(reports(in_loop("x = n > 4 ? *(a + n) : *a;")), IsEmpty());
  EXPECT_THAT(reports(in_loop("x = (n - 8) / sizeof(*a);")), host_differs("negative operand of '/'"));
  EXPECT_THAT(reports(in_loop("x = (n - 8) / (int)sizeof(*a);")), IsEmpty());
}

TEST(HostDiffers, InRoundingAndSaturation) {
  const auto stored = [](const std::string& store, std::int64_t n) {
    return reports("x = 1;" + in_loop(store), n);
  };
  EXPECT_THAT(stored("b[g] = x.round(n);", 32), host_differs("shifts by 0"));
  EXPECT_THAT(stored("b[g] = x.round(n);", 31), IsEmpty());
  EXPECT_THAT(stored("w[g] = x.saturate(0, n);", 32768), host_differs("becomes -32768"));
  EXPECT_THAT(stored("u[g] = x.saturate(0, n);", 32768), IsEmpty());
  EXPECT_THAT(stored("w[g] = x.saturate(0, 0, 70000, 1);", 1), host_differs("70000 is cut"));
  EXPECT_THAT(stored("u[g] = x.saturate(32);", 1), host_differs("saturate(32)"));
  EXPECT_THAT(stored("u[g] = x.saturate(0, 0x80000000);", 1), host_differs("2^31"));
  EXPECT_THAT(stored("w[g] = x.saturate(-2147483648, 2147483647);", 1), IsEmpty());
}

TEST(HostDiffers, InStreams) {
  const std::string collating = in_loop("x = a[g]; b[collate(x)] = x;");
  EXPECT_THAT(reports(collating), IsEmpty());
  EXPECT_THAT(reports(collating + collating), host_differs("goes on from the last position"));
  EXPECT_THAT(reports(collating + "_COLLATE(b);" + collating), IsEmpty());
  EXPECT_THAT(reports("_COLLATE(b); foreach (r, n, 4) {" + collating + "}"), host_differs("goes on"));
  EXPECT_THAT(reports("foreach (r, n, 4) { _COLLATE(b);" + collating + "}"), IsEmpty());
}

TEST(HostDiffers, InTables) {
  const auto table = [](const std::string& marker, const std::string& rest) {
    return reports(marker + in_loop("__agen h = 0, k = i * 32; x = a[g];" + rest));
  };
  EXPECT_THAT(table("_LOOKUP(2, 2);", "y = b[h].lookup(x); w[k] = y;"),
              host_differs("stores 4 of the lanes"));
  EXPECT_THAT(table("_LOOKUP(2, 2);", "y = b[h].lookup(x); w[k].table_npt() = y;"), IsEmpty());
  EXPECT_THAT(table("_EXPAND(b);", "y = b[expand(x)]; w[k].table_npt() = y;"),
              host_differs("stores 8 lanes"));
  EXPECT_THAT(table("_LOOKUP(8, 1);", "y = b[h].lookup(x.saturate()); w[k] = y;"),
              host_differs("lookup's index"));
  EXPECT_THAT(table("_HISTOGRAM(1); z = 1;", "y = u[h].hist_update(x.saturate(0, 300), z);"),
              host_differs("may reach 300"));
}

}  // namespace
}  // namespace vcop::front_tests
