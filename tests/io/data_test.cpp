#include "io/data.hpp"

#include <string>
#include <vector>

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "io/compare.hpp"
#include "io/input.hpp"
#include "io/print.hpp"
#include "tests/io/readings.hpp"

namespace vcop::io {
namespace {

using enum base::ElementType;

TEST(Pnm, ReadsBothFormsAndChecksTheHeader) {
  const std::string several =
      "the file holds several images, one after another, and one is needed [bad-data]";
  expect_readings(
      "t.pgm",
      {
          {"P5\n# note\n2 1\n255\n\n#", "[1, 2] 10 35"},
          {"P5\r\n2 1\r\n255\r\nAB", "[1, 2] 65 66"},
          {"P5 1 1 1023\n\x03\x01", "[1, 1] 769"},
          {"P3 1 1 9 1 2 # c\n3\n", "[1, 1, 3] 1 2 3"},
          {"P5 2 1 255\nA", "the header claims 2 x 1 pixels, but 1 bytes follow it instead of 2 [bad-data]"},
          {"P5 1 1 255\nAB", "the header claims 1 x 1 pixels, but 2 bytes follow it instead of 1 [bad-data]"},
          {"P2 30000 30000 255 1",
           "the header claims 30000 x 30000 pixels, but the file is too short for them [bad-data]"},
          {"P5 99999 99999 255\n",
           "the file describes u8 [99999, 99999], which passes the limit of 1 GB [too-large]"},
          {"P5 1 1 15\nA", "the sample 65 at [0, 0] is above the header's maximum of 15 [bad-data]"},
          {"P5 1 1 255\nAP5 1 1 255\nB", several},
          {"P2 1 1 9 1\nP2 1 1 9 2\n", several},
          {"P5 -1 1 255\n", "the width is '-1', but must be a number from 1 to 2147483647 [bad-data]"},
          {"", "this is not a PGM or PPM file, which starts with P2, P3, P5 or P6 [bad-data]"},
      });
}

TEST(Samples, ReadAsTheirEncodersMeant) {
  struct Sample {
    std::string file;
    base::ElementType type;
    base::Shape shape;
    std::string expected;
  };
  const std::string cube = "[2, 3, 4] -12 -11 -10 -9 -8 -7 -6 -5 -4 -3 -2 -1 0 1 2 3 4 5 6 7 8 9 10 11";
  const std::string transparent =
      "the pixel at [0, 0] is not opaque, and src has no alpha channel [transparent-image]";
  std::vector<Sample> table{
      {"one-bit.png", U8, {2, 3}, "[2, 3] 0 255 255 255 0 0"},
      {"wide.png", U16, {2, 3}, "[2, 3] 0 1 256 4660 65535 7"},
      {"wide.png",
       U8,
       {2, 3},
       "the value 256 at [0, 2] does not fit src, whose type u8 holds 0 to 255 [value-range]"},
      {"colour.png", U8, {2, 3, 3}, "[2, 3, 3] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18"},
      {"colour.png",
       U8,
       {2, 3},
       "the image is in colour, but src is grey: the pixel at [0, 0] is (1, 2, 3) [colour-image]"},
      {"grey-rgba.png", U8, {2, 3, 3}, "[2, 3, 3] 0 0 0 85 85 85 170 170 170 255 255 255 170 170 170 0 0 0"},
      {"transparent.png", U8, {2, 3}, transparent},
      {"transparent-palette.png", U8, {2, 3}, transparent},
      {"short-palette.png",
       U8,
       {2, 3},
       "the PNG file is damaged: it uses colour 3 of a palette of 3 [bad-data]"},
      {"grey.png", U8, {3, 2}, "the image has the shape [2, 3], but src is u8 [3, 2] [shape-mismatch]"},
      {"cube.npy", S8, {2, 3, 4}, cube},
      {"cube-fortran.npy", S32, {2, 3, 4}, cube},
      {"bool.npy", U8, {2}, "[2] 1 0"},
      {"bool-255.npy", U8, {2}, "[2] 1 0"},
      {"whole-f2.npy", S16, {2, 2}, "[2, 2] 0 -3 1024 2050"},
      {"whole-f4.npy", S16, {2, 2}, "[2, 2] 0 -3 1024 2050"},
      {"whole-f8.npy", S16, {2, 2}, "[2, 2] 0 -3 1024 2050"},
      {"keyed.png", U8, {2, 3}, transparent},
      {"keyed-2-bit.png", U8, {2, 3, 2}, "[2, 3, 2] 0 255 85 255 170 0 255 255 170 0 0 255"},
      {"keyed-colour.png", U8, {2, 3, 3}, transparent},
      {"key-unused.png", U8, {2, 3}, "[2, 3] 0 85 170 255 170 0"},
      {"grey.png:raw", U8, {1}, "the file has 73 bytes, but src is u8 [1], which takes 1 [shape-mismatch]"},
      {"float.npy", U8, {1}, "the array holds floating-point numbers, not integers [bad-data]"},
      {"huge.npy", S32, {2}, "the value 18446744073709551615 at [1] fits no buffer [value-range]"},
      {"absent.png", U8, {1}, "cannot read the file: No such file or directory [cannot-read]"},
      {"photo.jpg", U8, {1}, "the file's extension is not that of a data format [unknown-format]"},
  };
  for (const char* form : {"", "-interlaced", "-gamma", "-2-bit", "-palette", "-alpha", "-rgb", "-rgba"}) {
    table.push_back({fmt::format("grey{}.png", form), U8, {2, 3}, "[2, 3] 0 85 170 255 170 0"});
  }
  for (const Sample& sample : table) {
    EXPECT_EQ(
        outcome([&] { return fit(read_data(samples + sample.file), sample.type, sample.shape, "src"); }),
        sample.expected)
        << sample.file;
  }
}

TEST(Samples, AreRefusedWhenCutShort) {
  for (const char* name : {"grey-palette.png", "cube.npy"}) {
    const std::vector bytes = read_bytes(samples + name, 1000);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_THROW(decode_data(std::span(bytes).first(size), name), base::Error) << name << size;
    }
  }
}

void put_word(std::string& png, std::size_t at, std::uint32_t value) {
  for (int byte = 0; byte < 4; ++byte) png[at + byte] = static_cast<char>(value >> (24 - 8 * byte));
}

/// Writes the CRC of a chunk whose name and data take `size` bytes from `at`.
void put_crc(std::string& png, std::size_t at, std::size_t size) {
  boost::crc_32_type crc;
  crc.process_bytes(&png[at], size);
  put_word(png, at + size, crc.checksum());
}

std::string png_claiming(std::uint16_t side) {
  constexpr std::size_t header_at = 12;
  constexpr std::size_t header_size = 17;
  std::string png(base::as_text(read_bytes(samples + "grey.png", 1000)));
  put_word(png, header_at + 4, side);
  put_word(png, header_at + 8, side);
  put_crc(png, header_at, header_size);
  return png;
}

TEST(Png, ClaimsAreCheckedFirst) {
  expect_readings(
      "t.png",
      {
          {png_claiming(30000),
           "the header claims 30000 x 30000 pixels, which a PNG file of 73 bytes cannot hold [bad-data]"},
          {png_claiming(40000),
           "the file describes u8 [40000, 40000], which passes the limit of 1 GB [too-large]"},
          {"\xFF\xD8\xFF\xE0 JFIF", "this is not a PNG file [bad-data]"},
      });
}

TEST(Png, IsRefusedForDamagedTransparencyOrAWrongAdlerSum) {
  const std::string keyed(base::as_text(read_bytes(samples + "keyed.png", 1000)));
  const auto damaged = [&](std::string_view chunk, bool mends_crc) {
    std::string png = keyed;
    const std::size_t name = png.find(chunk);
    const std::size_t end = name + chunk.size() + static_cast<std::uint8_t>(png[name - 1]);
    png[end - 1] ^= 1;
    if (mends_crc) put_crc(png, name, end - name);
    return png;
  };
  expect_readings(
      "t.png", {
                   {damaged("tRNS", false), "the PNG file is damaged: tRNS: CRC error [bad-data]"},
                   {damaged("IDAT", true), "the PNG file is damaged: IDAT: incorrect data check [bad-data]"},
               });
}

TEST(Png, ALargeOneIsCheckedBeforeItIsDecoded) {
  // Enough bytes follow the image for its claim to be possible.
  expect_readings("t.png", {{png_claiming(30000) + std::string(1 << 20, ' '),
                             "the PNG file is damaged: it has too few pixels, or bad ones [bad-data]"}});
  const Array large(U8, {4100, 4100});
  EXPECT_EQ(at_own_shape(encode_data(large, "t.png"), "t.png").shape(), large.shape());
}

TEST(Formats, MayBeNamedAfterAColon) {
  EXPECT_EQ(path_of("a:b/table.out:CSV"), "a:b/table.out");
  EXPECT_EQ(path_of("12:30.csv"), "12:30.csv");
  EXPECT_EQ(fitted("12", "a.csv:raw", U8, {2}), "[2] 49 50");
  EXPECT_EQ(encode_data(Array(U8, {2}, {1, 2}), "/dev/stdout:tsv"), "1\t2\n");
}

TEST(Fit, NeverClipsPadsOrCuts) {
  EXPECT_EQ(fitted("1\n2\n3\n4", "a.txt", S32, {2, 2}), "[2, 2] 1 2 3 4");
  EXPECT_EQ(fitted("1,2\n3,4", "a.csv", U8, {4}),
            "the data has the shape [2, 2], but x is u8 [4] [shape-mismatch]");
  EXPECT_EQ(fitted("1,2,3", "a.csv", U8, {4}),
            "the data has the shape [1, 3], but x is u8 [4] [shape-mismatch]");
  EXPECT_EQ(fitted("", "a.csv", U8, {4}), "there are no values, but x is u8 [4] [shape-mismatch]");
  EXPECT_EQ(fitted("1,128", "a.csv", S8, {2}),
            "the value 128 at [1] does not fit x, whose type s8 holds -128 to 127 [value-range]");
  EXPECT_EQ(fitted("\x01\x02\xFF\xFF", "a.yuv", S16, {2}), "[2] 513 -1");
  EXPECT_EQ(fitted("abc", "a.bin", S16, {1}),
            "the file has 3 bytes, but x is s16 [1], which takes 2 [shape-mismatch]");
}

TEST(Fit, TakesOverTheBytesOfAFrame) {
  Data data = read_data(samples + "grey.png");
  const std::uint8_t* before = data.array.bytes().data();
  EXPECT_EQ(fit(std::move(data), U8, {2, 3}).bytes().data(), before);
}

TEST(Compare, CountsListsAndDraws) {
  const Array actual(U8, {2, 2}, {0, 9, 4, 2});
  const Array expected(U8, {2, 2}, {0, 5, 5, 10});
  const Comparison comparison = compare(actual, expected, 1);
  EXPECT_EQ(comparison.summary(), "2 of 4 elements differ, by at most 8");
  EXPECT_EQ(comparison.details(),
            (std::vector<std::string>{"at [0, 1]: got 9, expected 5", "at [1, 1]: got 2, expected 10"}));
  EXPECT_TRUE(compare(actual, expected, 8).matches());
  EXPECT_EQ(show(draw_difference(actual, expected, 1)), "[2, 2, 3] 0 0 0 255 40 40 55 55 55 60 120 255");
  EXPECT_EQ(show(draw_difference(Array(U8, {1}), Array(U8, {2}))), "[1, 2, 3] 0 0 0 60 120 255");
}

TEST(Print, AlignsColumnsAndPartsPlanes) {
  std::string text;
  print_array(Array(S8, {2, 1, 2}, {1, 0xF6, 3, 4}), [&text](std::string_view piece) { text += piece; });
  EXPECT_EQ(text, "  1 -10\n\n  3   4\n");
}

}  // namespace
}  // namespace vcop::io
