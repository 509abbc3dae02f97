#include <gtest/gtest.h>
#include <vcop/vcop.hpp>

TEST(Threshold, KeepsBrightPixels) {
  const auto program = vcop::Program::load("threshold.vasm", {.arguments = {{"limit", 100}}});
  const std::vector<std::uint8_t> pixels{10, 200, 100, 101, 0, 255, 99, 150};

  const vcop::Result result = program.run({{"src", {pixels, {1, 8}}}}, {.check = true});

  EXPECT_TRUE(result.diagnostics().empty());
  EXPECT_EQ(result.differences("dst", {0, 200, 0, 101, 0, 255, 0, 150}), "");
  EXPECT_LT(*result.cycles(), 200);
}
