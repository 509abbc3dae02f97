#include "isa/print/column_fit.hpp"

#include <gtest/gtest.h>

namespace vcop::isa::print {
namespace {

TEST(Formula, TakesTheSimplestForm) {
  struct Case {
    std::vector<std::int64_t> values;
    const char* text;
  };
  const std::vector<TileCounter> counters{{"y", 2}, {"x", 4}};
  const Case cases[] = {
      {{0, 0, 0, 0, 0, 0, 0, 0}, "0"},
      {{-1, -1, -1, -1, 61, 61, 61, 61}, "y * 62 - 1"},
      {{3, 2, 1, 0, 3, 2, 1, 0}, "-x + 3"},
      {{0, 8, 16, 24, 100, 108, 116, 124}, "y * 100 + x * 8"},
      {{15, 15, 15, 11, 15, 15, 15, 11}, "(x == 3 ? 11 : 15)"},
      {{0, 8, 16, 20, 0, 8, 16, 20}, "x * 8 + (x == 3 ? -4 : 0)"},
      {{7, 1, 8, 2, 8, 2, 9, 3}, "y + pick(x, {7, 1, 8, 2})"},
      {{0, 0, 0, 0, 0, 1, 2, 3}, "pick(y * 4 + x, {0, 0, 0, 0, 0, 1, 2, 3})"},
  };
  for (const Case& one : cases) EXPECT_EQ(fitted_expression(one.values, counters), one.text);
  EXPECT_EQ(fitted_expression(cases[0].values, counters, "src"), "src");
  EXPECT_EQ(fitted_expression(cases[2].values, counters, "src"), "src - x + 3");
}

}  // namespace
}  // namespace vcop::isa::print
