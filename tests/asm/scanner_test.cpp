#include "asm/scanner.hpp"

#include <gtest/gtest.h>

namespace vcop::assembler {
namespace {

TEST(Scanner, FindsCommentsOutsideStrings) {
  EXPECT_EQ(find_comment("VNOP ; a"), 5U);
  EXPECT_EQ(find_comment("4 / 2 // a"), 6U);
  EXPECT_EQ(find_comment(R"("a;\"//" ;)"), 9U);
  EXPECT_EQ(find_comment(R"("open ; a)"), 9U);
}

TEST(Scanner, SplitsAtOuterCommas) {
  using Parts = std::vector<std::string_view>;
  EXPECT_EQ(split_at_commas(R"( a[1, 2] , "x,y", {f(1, 2)},)"),
            (Parts{"a[1, 2]", R"("x,y")", "{f(1, 2)}", ""}));
  EXPECT_EQ(split_at_commas(" "), Parts{});
}

}  // namespace
}  // namespace vcop::assembler
