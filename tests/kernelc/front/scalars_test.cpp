// Scalar expressions have the values that C gives them. The C++ compiler works out what is expected.

#include <cstdint>
#include <limits>
#include <string>

#include <gmock/gmock.h>

#include "tests/kernelc/front/rig.hpp"

namespace vcop::front_tests {
namespace {

/// A kernel whose only parameter is an init from the expression.
isa::Kernel init_kernel(const std::string& parameters, const std::string& expression) {
  const Compiled compiled =
      compile_file("void f(" + parameters + ") { for (int k = 0; k < 1; k++) { V0 = " + expression + "; } }");
  EXPECT_EQ(compiled.kernels.size(), 1) << testing::PrintToString(compiled.lines());
  return compiled.kernels.at(0);
}

/// What the init leaves in a lane.
std::int64_t lane_value(const isa::Kernel& kernel, const Arguments& arguments = {}) {
  const isa::Init& init = *kernel.commands[0].command.find<isa::Init>();
  return call(kernel, arguments).parameters.read(init.source, init.type);
}

template <class Function>
void expect_as_in_c(const std::string& expression, Function in_c) {
  const isa::Kernel kernel = init_kernel("int i, unsigned u, short s, unsigned char c", expression);
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  for (const std::int64_t p :
       {std::int64_t{0}, std::int64_t{7}, std::int64_t{-9}, std::int64_t{40000}, most, -most - 1}) {
    for (const std::int64_t q : {std::int64_t{1}, std::int64_t{-2}, std::int64_t{255}, most + 2}) {
      const auto expected = in_c(static_cast<int>(p), static_cast<unsigned>(q), static_cast<short>(p),
                                 static_cast<unsigned char>(q));
      EXPECT_EQ(lane_value(kernel, {{"i", p}, {"u", q}, {"s", p}, {"c", q}}), static_cast<int>(expected))
          << expression << " with " << p << " and " << q;
    }
  }
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
#define EXPECT_AS_IN_C(expression)                                                                 \
  expect_as_in_c(#expression,                                                                      \
                 []([[maybe_unused]] int i, [[maybe_unused]] unsigned u, [[maybe_unused]] short s, \
                    [[maybe_unused]] unsigned char c) { return expression; })

TEST(Scalars, FollowC) {
  EXPECT_AS_IN_C(u * u + i);
  EXPECT_AS_IN_C(s * c - c);
  EXPECT_AS_IN_C((c - s) / 4);
  EXPECT_AS_IN_C(i / u);
  EXPECT_AS_IN_C(i % c);
  EXPECT_AS_IN_C(s % u);
  EXPECT_AS_IN_C(i / (int)u);
  EXPECT_AS_IN_C(i >> (c & 31));
  EXPECT_AS_IN_C((unsigned)i >> 3);
  EXPECT_AS_IN_C((u << (c & 31)) >> 1);
  EXPECT_AS_IN_C(-u / 3);
  EXPECT_AS_IN_C(~c >> 1);
  EXPECT_AS_IN_C(~u >> 1);
  EXPECT_AS_IN_C((s & u) / 2);
  EXPECT_AS_IN_C((s | c) / 2);
  EXPECT_AS_IN_C((i ^ u) >> 4);
  EXPECT_AS_IN_C((i < u) + 2 * (s < c) + 4 * (i >= -9) + 8 * (s == u));
  EXPECT_AS_IN_C((s ? i : u) / 5);
  EXPECT_AS_IN_C(s && 100 / s > 3);
  EXPECT_AS_IN_C(!s || 100 % s);
  EXPECT_AS_IN_C(-7 / 2 + -7 % 2 * 010 + 0xFFFFFFF0 / 16);
  EXPECT_AS_IN_C(sizeof(s) + 10 * sizeof(c + c));
}
#pragma GCC diagnostic pop

TEST(Scalars, WrapWhereCLeavesItOpen) {
  EXPECT_EQ(lane_value(init_kernel("int i", "i * i / 2"), {{"i", 65535}}), -65535);
  EXPECT_EQ(lane_value(init_kernel("int i", "i / -1"), {{"i", -2147483648}}), -2147483648);
  EXPECT_EQ(lane_value(init_kernel("int i", "1 << i"), {{"i", 33}}), 2);
  EXPECT_EQ(lane_value(init_kernel("", "(1 << 32) - 1")), -1);
}

TEST(Scalars, OnlyLiteralsAreExtendedWithZeros) {
  EXPECT_EQ(lane_value(init_kernel("", "0xFFFFFFFF")), 0xFFFFFFFF);
  EXPECT_EQ(lane_value(init_kernel("", "~0U")), 0xFFFFFFFF);
  EXPECT_EQ(lane_value(init_kernel("", "2147483648")), 0x80000000);
  EXPECT_EQ(lane_value(init_kernel("", "(-2147483648)")), -2147483648);
  EXPECT_EQ(lane_value(init_kernel("", "1 << 31")), -2147483648);
  EXPECT_EQ(lane_value(init_kernel("", "0 - VCOP_SIMD_WIDTH")), -8);
  EXPECT_EQ(lane_value(init_kernel("", "0xFFFFFFFFFE")), -2);
}

TEST(Scalars, ParametersConvertTheirArguments) {
  const auto converted = [](const std::string& type) {
    return lane_value(init_kernel(type + " p", "p"), {{"p", 0x180F0}});
  };
  EXPECT_EQ(converted("char"), -16);
  EXPECT_EQ(converted("const unsigned volatile char"), 0xF0);
  EXPECT_EQ(converted("short int"), -0x7F10);
  EXPECT_EQ(converted("__update register uint16_t const"), 0x80F0);
  EXPECT_EQ(converted("bool"), 1);
  EXPECT_EQ(converted("long unsigned int"), 0x180F0);
  EXPECT_EQ(converted("size_t"), 0x180F0);
}

TEST(Scalars, ListsCountInElements) {
  const auto value = [](const std::string& list, const std::string& expression) {
    return lane_value(init_kernel(list, expression), {{"p", 1000}});
  };
  EXPECT_EQ(value("short *restrict p", "*(2 + p + 3)"), 1005);
  EXPECT_EQ(value("short p[4]", "(p + 3)[-1]"), 1002);
  EXPECT_EQ(value("int p[][5]", "p[2][3]"), 1013);
  EXPECT_EQ(value("int p[][5][2]", "*p[1][2]"), 1014);
  EXPECT_EQ(value("int **p", "p[2][3]"), 1203);
  EXPECT_EQ(value("int *p[]", "**(p + 1)"), 1100);
  EXPECT_EQ(value("short p[][5]", "sizeof(p) + 10 * sizeof(*p) + 1000 * sizeof(**p)"), 2104);
  EXPECT_EQ(value("__vptr_int16_arr p", "sizeof(*p) + 10 * sizeof(*p[0])"), 24);
}

TEST(Scalars, AVectorPointerGivesElementsOfMemory) {
  EXPECT_EQ(lane_value(init_kernel("__vptr_int16 p", "*p")), 0);
  EXPECT_EQ(lane_value(init_kernel("__vptr_int16 p", "*(p + 3)")), 6);
  EXPECT_EQ(lane_value(init_kernel("__vptr_int32 p", "p[5]")), 20);
  EXPECT_EQ(lane_value(init_kernel("__vptr_int8 *p", "p[1][200]")), -55);
}

}  // namespace
}  // namespace vcop::front_tests
