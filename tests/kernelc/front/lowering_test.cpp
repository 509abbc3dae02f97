// What tests/kernel-c cannot see from a kernel's results: signatures, names, and which parameters are shared.

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/kernelc/front/rig.hpp"

namespace vcop::front_tests {
namespace {

using testing::ElementsAre;

isa::Kernel only_kernel(const std::string& text) {
  const Compiled compiled = compile_file(text);
  EXPECT_EQ(compiled.kernels.size(), 1) << testing::PrintToString(compiled.lines());
  return compiled.kernels.at(0);
}

/// The parameters that a body's first command writes, besides its trip counts.
std::size_t parameters_written(const std::string& body) {
  return only_kernel(kernel_with(body)).commands[0].parameters.size() - isa::loop_count;
}

TEST(Lowering, KeepsTheDeclarationsOfParameters) {
  const isa::Kernel kernel = only_kernel(
      "#define N 3\nvoid f(__update const unsigned short taps[][N], __vptr_uint8 *restrict rows, char **p, "
      "struct S s) {}");
  std::vector<std::string> declarations;
  declarations.reserve(kernel.parameters.size());
  for (const isa::KernelParameter& parameter : kernel.parameters)
    declarations.push_back(parameter.declaration);
  EXPECT_THAT(declarations, ElementsAre("const unsigned short taps[][3]", "__vptr_uint8 *restrict rows",
                                        "char **p", "struct S s"));
  EXPECT_EQ(kernel.parameters[0].list_depth, 1);
  EXPECT_EQ(kernel.parameters[1].kind, isa::KernelParameter::Kind::Pointer);
  EXPECT_EQ(kernel.parameters[2].list_depth, 2);
  EXPECT_EQ(kernel.parameters[3].kind, isa::KernelParameter::Kind::Opaque);
}

TEST(Lowering, NamesTheLoopsOfEachCommand) {
  const isa::Kernel kernel =
      only_kernel(kernel_with(in_loop("x = 1;") + "foreach (r, n, 5) { for (int row = 0; row < 2; row++) {" +
                              in_loop("y = r;") + "} }"));
  ASSERT_EQ(kernel.commands.size(), 2);
  EXPECT_EQ(kernel.commands[1].command.origin, (isa::KernelOrigin{"f", 1, {"", "", "row", "i"}, "r"}));
  EXPECT_EQ(kernel.commands[0].most_runs, std::nullopt);
  EXPECT_EQ(kernel.commands[1].most_runs, 5);
}

TEST(Lowering, SharesParametersByTheirText) {
  EXPECT_EQ(parameters_written(in_loop("x = (n) + ((1)); y = n+1;")), 2);
  EXPECT_EQ(parameters_written(in_loop("x = n + 1; y = 1 + n;")), 4);
  EXPECT_EQ(parameters_written(in_loop("x = 16; y = 0x10;")), 4);
  // A dropped init still has its pair.
  EXPECT_EQ(parameters_written("x = 7;" + in_loop("x = a[g];")), 5);
  const auto increments = [](const std::string& first, const std::string& second) {
    return parameters_written("x = 1;" + in_loop("for (int j = 0; j < n; j++) { __agen p = " + first +
                                                 ", q = " + second + "; b[p] = x; b[q] = x; }")) -
           4;
  };
  EXPECT_EQ(increments("i * 16", "8 * i * sizeof(*a)"), 1);
  EXPECT_EQ(increments("i * n * 2", "(n * 2) * i"), 1);
  EXPECT_EQ(increments("i * n * 2", "i * 2 * n"), 2);
  EXPECT_EQ(increments("i", "0"), 0);
  EXPECT_EQ(increments("i * 0 + j", "0"), 1);
}

TEST(Lowering, AddsRingsAndRepeatsToTheBase) {
  const isa::Kernel kernel = only_kernel(
      kernel_with("foreach (r, n, 4) {" + in_loop("__agen h = r * 64 + i; x = (a - 2)[h] % CIRC_4K;") + "}"));
  const isa::PReg base = kernel.commands[0].command.find<isa::Load>()->base;
  EXPECT_EQ(call(kernel, {{"a", 0x40050000}}, 0, 3).parameters.pair(base), 0x40350000 - 2 + 3 * 64);
}

TEST(Signatures, TellArgumentsFromMacros) {
  const base::SourceFile file(
      "main.k", "#ifdef WIDE\nvoid f(int width, int extra) {}\n#else\nvoid f(int width) {}\n#endif");
  const std::vector<isa::Kernel> kernels =
      kernelc::signatures(file, {.macros = {{"WIDE", "1"}, {"width", "64"}}});
  ASSERT_EQ(kernels.size(), 1);
  ASSERT_EQ(kernels[0].parameters.size(), 2);
  EXPECT_EQ(kernels[0].parameters[0].name, "width");
}

}  // namespace
}  // namespace vcop::front_tests
