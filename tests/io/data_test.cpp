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

namespace vcop::io {
namespace {

using enum base::ElementType;

const std::string samples = VCOP_SOURCE_DIR "/tests/io/samples/";

std::string show(const Array& array) {
  std::string text = base::format_shape(array.shape());
  for (const std::int64_t value : array.values()) text += " " + std::to_string(value);
  return text;
}

/// The array that `make` returns, or the error that it throws.
template <typename Make>
std::string outcome(const Make& make) {
  try {
    return show(make());
  } catch (const base::Error& error) {
    const base::Place& at = error.location.place;
    return fmt::format("{}{} [{}]", at.line > 0 ? fmt::format("{}:{}: ", at.line, at.column) : "",
                       error.what(), error.name);
  }
}

struct Reading {
  std::string bytes;
  std::string expected;
};

void expect_readings(const std::string& path, const std::vector<Reading>& readings) {
  for (const Reading& reading : readings) {
    EXPECT_EQ(outcome([&] { return decode_data(base::as_bytes(reading.bytes), path).array; }),
              reading.expected)
        << base::printable(reading.bytes);
  }
}

TEST(Csv, EverydayFormsGiveOneTable) {
  std::vector<Reading> readings;
  for (const char* text : {
           "1,12\n-3,4",
           "1;12\r\n-3;4\r\n",
           "1\t12\r-3\t4\r",
           "  1  12\n -3   4\n",
           "1, 12,\n\n,,\n-3 , 4,,\n",
           "\xEF\xBB\xBF+1,0xC\n-0X3,004\n",
           "\"1\",\" 12 \"\n\"-3\",\"4\"\n",
           "1.0,1.2e+01\n-300E-2,4.\n",
           "sep=;\nGamma table 2024;;\nleft;right\n1;12\n-3;4\n",
           "8x8 pattern\n列1,列2\n1,12\n-3,4\n",
           "Run 7\n1,12\n-3,4\n",
           "# x y\n1 12 // a\n-3 4#b\n",
           "\xD7\xF3,\xD3\xD2\n1,12 # \xB2\xE2\xCA\xD4\n-3,4\n",
           "\"a, b\",\"c (px)\"\n1,12\n-3,4\n",
       }) {
    readings.push_back({text, "[2, 2] 1 12 -3 4"});
  }
  readings.push_back({{"\xFF\xFE"
                       "1\0\t\0"
                       "2\0\r\0\n\0",
                       12},
                      "[1, 2] 1 2"});
  readings.push_back({{"\xFE\xFF\0"
                       "1\0,\0"
                       "2",
                       8},
                      "[1, 2] 1 2"});
  readings.push_back(
      {"4294967295,-2147483648,9007199254740993.0", "[1, 3] 4294967295 -2147483648 9007199254740993"});
  expect_readings("TABLE.CSV", readings);
}

TEST(Csv, DoubtfulFormsAreRefused) {
  expect_readings(
      "t.csv",
      {
          {"1,2\n3,4.5", "2:3: 4.5 is not a whole number [bad-data]"},
          {"1,,3", "1:3: a value is missing here [bad-data]"},
          {"1,2\n3", "2:1: this row's length is 1, but that of line 1 is 2 [bad-data]"},
          {"1,5;2,5", "1:5: this row is separated by both commas and semicolons [bad-data]"},
          {"\"1,234\",5", "1:1: '1,234' is not a number [bad-data]"},
          {"1O\n2", "1:1: '1O' is not a number [bad-data]"},
          {"NaN\n2", "1:1: 'NaN' is not a number [bad-data]"},
          {"1\n#N/A\n2", "2:1: '#N/A' is not a number [bad-data]"},
          {"l,2,3,4\n5,6,7,8", "1:1: 'l' is not a number [bad-data]"},
          {"l,2\n3,4", "1:1: this row mixes text and numbers, so it may be a heading or values [bad-data]"},
          {",a,b\n0,5,6", "1:1: the first column has no heading, so it may hold row numbers [bad-data]"},
          {"1,2\ntotal,3", "2:1: 'total' is not a number [bad-data]"},
          {"a,b,c\n1,2,\n", "2:1: a value is missing under the heading 'c' [bad-data]"},
          {"１２\n3", "1:1: '１２' is not a number [bad-data]"},
          {"−5\n3", "1:1: '−5' is not a number [bad-data]"},
          {"only words", "1:1: the file has text, but no row of numbers [bad-data]"},
          {"1e19", "1:1: the value 1e19 fits no buffer [value-range]"},
          {"1,\x1B[2J", "1:3: '\\x1B[2J' is not a number [bad-data]"},
          {"\xFF\xFE"
           "1",
           "1:0: the file starts as UTF-16LE, but does not go on so [bad-encoding]"},
      });
}

TEST(Pnm, ReadsBothFormsAndChecksTheHeader) {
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

std::string png_claiming(std::uint16_t side) {
  constexpr std::size_t header_at = 12;
  constexpr std::size_t header_size = 17;
  std::string png(base::as_text(read_bytes(samples + "grey.png", 1000)));
  const auto put = [&png](std::size_t at, std::uint32_t value) {
    for (int byte = 0; byte < 4; ++byte) png[at + byte] = static_cast<char>(value >> (24 - 8 * byte));
  };
  put(header_at + 4, side);
  put(header_at + 8, side);
  boost::crc_32_type crc;
  crc.process_bytes(&png[header_at], header_size);
  put(header_at + header_size, crc.checksum());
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

TEST(Fit, NeverClipsPadsOrCuts) {
  const auto fitted = [](std::string_view bytes, const char* path, base::ElementType type,
                         const base::Shape& shape) {
    return outcome([&] { return fit(decode_data(base::as_bytes(bytes), path), type, shape, "x"); });
  };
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
