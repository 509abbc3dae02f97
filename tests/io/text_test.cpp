#include "base/text.hpp"

#include <string>

#include <gtest/gtest.h>

#include "base/error.hpp"

namespace vcop::base {
namespace {

using namespace std::string_literals;

std::string decoded(const std::string& bytes) { return decode_text(as_bytes(bytes), "a.txt"); }

TEST(Text, FollowsItsByteOrderMark) {
  EXPECT_EQ(decoded("\xEF\xBB\xBFx \xD6\xD0"), "x \xD6\xD0");
  EXPECT_EQ(decoded("\xFF\xFEx\0\x2D\x4E"s), "x中");
  EXPECT_EQ(decoded("\0\0\xFE\xFF\0\0\0x"s), "x");
  EXPECT_EQ(decoded("\xFF\xFE"), "");
  EXPECT_EQ(decoded("\xD6\xD0\r\n"), "\xD6\xD0\r\n");
  EXPECT_EQ(decoded(""), "");
  try {
    decoded("\xFF\xFEx\0\n\0\x00\xDCx\0"s);
    FAIL() << "half a surrogate pair was accepted";
  } catch (const Error& error) {
    EXPECT_EQ(error.location.place.line, 2);
  }
}

TEST(Text, IsMeasuredInCharactersAndColumns) {
  EXPECT_EQ(display_width("a中e\u0301─"), 5);
  EXPECT_EQ(to_utf32("a中\xFF"), U"a中\uFFFD");
  EXPECT_EQ(to_utf8(U'\U0001F600'), "\U0001F600");
  EXPECT_EQ(next_character("a中b", 1), 4);
  EXPECT_EQ(previous_character("a中b", 4), 1);
  EXPECT_EQ(previous_character("a", 0), 0);
  EXPECT_EQ(printable("a\x1B\u200F中\xC0"), "a\\x1B\\xE2\\x80\\x8F中\\xC0");
}

TEST(Text, NamesWhatLooksLikeAscii) {
  EXPECT_EQ(describe_stray_character("×2"), "this is a multiplication sign (U+00D7); write '*'");
  EXPECT_EQ(describe_stray_character("–"), "this is an en dash (U+2013); write '-'");
  EXPECT_EQ(describe_stray_character("、"), "this is an ideographic comma (U+3001); write ','");
}

}  // namespace
}  // namespace vcop::base
