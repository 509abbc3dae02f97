// Tables, C arrays and memory dumps.

#include <string>
#include <utility>
#include <vector>

#include "tests/io/readings.hpp"

namespace vcop::io {
namespace {

using enum base::ElementType;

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
           "5\" wide\n1,12\n-3,4\n",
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

TEST(Csv, CellsNeverShiftOrVanish) {
  const std::string index = "1:1: the first column has no heading, so it may hold row numbers [bad-data]";
  expect_readings(
      "t.tsv",
      {
          {"1\t\t3\n4\t5\t\n", "1:3: a value is missing here [bad-data]"},
          {"1\t\t3\n1000\t5\t\n", "1:3: a value is missing here [bad-data]"},
          {"\t2\t3\n4\t5\t\n", "1:1: a value is missing here [bad-data]"},
          {"1\t2\t3\n4\t\t6\n", "2:3: a value is missing here [bad-data]"},
          {"a\tb\tc\n1\t\t3\n4\t\t6\n", "2:1: a value is missing under one of the headings [bad-data]"},
          {"\ta\tb\n0\t5\t6\n", index},
          {",first name,last name\n0,5,6\n", index},
          {"1\n#SPILL!\n5", "2:1: '#SPILL!' is not a number [bad-data]"},
          {"#WERT!;2\n3;4", "1:1: '#WERT!' is not a number [bad-data]"},
          {"1 1.#INF\n2 3", "1:3: '1.#INF' is not a number [bad-data]"},
          {"1,\"\",3", "1:3: a value is missing here [bad-data]"},
          {"1,2,3\n4,5\n6,7", "2:1: this row's length is 2, but that of line 1 is 3 [bad-data]"},
      });
}

/// The values, then the name and the line of each warning.
std::string with_warnings(const std::string& text, const std::string& path = "t.csv") {
  const Data data = decode_data(base::as_bytes(text), path);
  std::string shown = show(data.array);
  for (const base::Diagnostic& warning : data.warnings)
    shown += fmt::format("; {} {}", warning.name, warning.place.line);
  return shown;
}

TEST(Csv, WhatMightHaveBeenDataIsNamed) {
  const std::vector<Reading> readings{
      {"a,b\n1.0,4.0\n,\n3.0,6.0\n", "[2, 2] 1 4 3 6; dropped-data 3"},
      {"a,b\n,\n1,4\n", "[1, 2] 1 4; dropped-data 2"},
      {"1\t4\n\t\n3\t6\n", "[2, 2] 1 4 3 6; dropped-data 2"},
      {"\"\"\n1\n\"\"\n3\n", "[2, 1] 1 3; dropped-data 1; dropped-data 3"},
      {"1\n\n3\n4\n", "[3, 1] 1 3 4; dropped-data 2"},
      {"l2\n13\n14\n", "[2, 1] 13 14; dropped-data 1"},
      {"ff\nA0\n10\n", "[1, 1] 10; dropped-data 1; dropped-data 2"},
      {"ff fe\n10 20\n", "[1, 2] 10 20; dropped-data 1"},
      {"about 3\n4\n", "[1, 1] 4; dropped-data 1"},
      {"#NV;2\n3;4\n#####;6\n", "[1, 2] 3 4; dropped-data 1; dropped-data 3"},
      {"1,2\n#NV,#NV\n#N/D,#N/B\n###,###\n5,6",
       "[2, 2] 1 2 5 6; dropped-data 2; dropped-data 3; dropped-data 4"},
      {"1,2\n#Error,5\n#Num!,7\n", "[1, 2] 1 2; dropped-data 2; dropped-data 3"},
      {"1,#NV\n5,#NV\n", "[2, 1] 1 5; dropped-data 1; dropped-data 2"},
      {"1\t2\t###\t4\n", "[1, 2] 1 2; dropped-data 1"},
      {"x,y\n10,5,6\n20,7,8\n", "[2, 3] 10 5 6 20 7 8; numbered-heading 2"},
      {"Unnamed: 0,a\n4,5\n", "[1, 2] 4 5; numbered-heading 2"},
      {"1\t\t3\n4\t5\n", "[2, 2] 1 3 4 5; dropped-data 1"},
      {"7;2.000\n", "[1, 2] 7 2; dropped-data 1"},
      {"0,1,2\n3000,8,13\n", "[2, 3] 0 1 2 3000 8 13; numbered-heading 1"},
      {"0,9\n1,8\n2,7\n", "[3, 2] 0 9 1 8 2 7; numbered-heading 1"},
      {"\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 8\n", "[2, 3] 1 5 6 2 7 8; numbered-heading 2"},
  };
  for (const Reading& reading : readings)
    EXPECT_EQ(with_warnings(reading.bytes), reading.expected) << reading.bytes;
}

TEST(Csv, AnEmptyColumnOfATsvFileIsNamed) {
  EXPECT_EQ(with_warnings("1\t\t3\n4\t\t6\n", "t.tsv"), "[2, 2] 1 3 4 6; dropped-data 1");
  EXPECT_EQ(with_warnings("\t2\t3\n", "t.tsv"), "[1, 2] 2 3; dropped-data 1");
  EXPECT_EQ(with_warnings("5\t\t1\n100000000\t4\n", "t.tsv"), "[2, 2] 5 1 100000000 4");
}

TEST(Csv, TidyFilesGetNoWarning) {
  for (const char* text : {
           "Gain table, 2024\n,\n\na,b\n5,100000000\n\n100000000,4\n,\n,\n",
           "5\t\t100000000\n100000000\t4\n",
           "5\t\t\t100000000\n100000000\t4\n",
           "\t5\t\t100000000\n\t100000000\t\t4\n",
           "#0,1\n#######\n#X,Y\n5,100000000\n#1,2\n100000000,4\n",
           "5,100000000,#first\n100000000,4, #NB\n",
           "x1;x2\n5.000;1e8\n1e8;4.000\n",
       }) {
    EXPECT_EQ(with_warnings(text), "[2, 2] 5 100000000 100000000 4") << text;
  }
  EXPECT_EQ(with_warnings("0,1\n2,3\n"), "[2, 2] 0 1 2 3");
  EXPECT_EQ(with_warnings("gain\r\r\n1\r\r\n2\r\r\n3\r\r\n"), "[3, 1] 1 2 3");
}

TEST(Csv, AListMayWrapWhereItsSizeIsFixed) {
  const std::string_view list = "1, 2, 3,\n4, 5, 6,\n7, 8\n";
  EXPECT_EQ(fitted(list, "a.dat", U8, {8}), "[8] 1 2 3 4 5 6 7 8");
  EXPECT_EQ(fitted(list, "a.dat", U8, {2, 4}), "[2, 4] 1 2 3 4 5 6 7 8");
  EXPECT_EQ(fitted(list, "a.dat", U8, {9}),
            "3:1: this row's length is 2, but that of line 1 is 3 [bad-data]");
  EXPECT_FALSE(shape_for_rank(decode_data(base::as_bytes(list), "a.dat"), 1));
}

TEST(Csv, HexadecimalMayBeTheBitsOfANegativeNumber) {
  EXPECT_EQ(fitted("0xFFFE, -3, 0x8000, 0x7FFF", "a.csv", S16, {4}), "[4] -2 -3 -32768 32767");
  EXPECT_EQ(fitted("0xFFFE", "a.csv", S32, {1}), "[1] 65534");
  const auto misfit = [](int value) {
    return fmt::format(
        "the value {} at [1] does not fit x, whose type s16 holds -32768 to 32767 [value-range]", value);
  };
  EXPECT_EQ(fitted("0x8000, 65534", "a.csv", S16, {2}), misfit(65534));
  EXPECT_EQ(fitted("0xFFFE, 65534", "a.csv", S16, {2}), misfit(65534));
  EXPECT_EQ(fitted("0, 0x10000", "a.csv", S16, {2}), misfit(65536));
  EXPECT_EQ(fitted("0, -0x8001", "a.csv", S16, {2}), misfit(-32769));
}

TEST(Csv, IsHeldInTheNarrowestType) {
  EXPECT_EQ(at_own_shape("1,255", "a.csv").type(), U8);
  EXPECT_EQ(at_own_shape("200,-1", "a.csv"), Array(S16, {1, 2}, {200, 0, 255, 255}));
}

TEST(CArray, ReadsLiteralsAsCDoes) {
  expect_readings(
      "t.h",
      {
          {"#pragma once\n#define N 3 /* { */\n// a[] = {9}\nstatic const short taps[N] = {\n 1, - 2, /* 7, "
           "*/ 0xFFFE,\n};",
           "[3] 1 -2 -2"},
          {"unsigned char a[] = {010, 0b11, 7u, 0, 0xFFul};\nunsigned int a_len = 5;", "[5] 8 3 7 0 255"},
          {"#pragma DATA_SECTION(k, \"//x\")\nextern \"C\" {\nint k[2][2] = {{1, 2}, {3, 4}};\n}",
           "[2, 2] 1 2 3 4"},
          {"int k[2][2] __attribute__((aligned(32))) = {1, 2, 3, 4};", "[2, 2] 1 2 3 4"},
          {"int k[][2] = {{1, 2}, {3}};",
           "1:25: this row's length is 1, but that of the first is 2 [bad-data]"},
          {"const Int16 u8[] = {0xfffe};", "[1] -2"},
          {"typedef short s;\nchar c[] = {0xFE, -1};", "[2] 254 -1"},
          {"uint8_t k[] = {1, 300};",
           "the value 300 at [1] does not fit the array 'k', whose type u8 holds 0 to 255 [value-range]"},
          {"int k[4] = {1, 2};", "1:12: 'k' is declared as [4], but its values make [2] [bad-data]"},
          {"int k[] = {1, N};", "1:15: 'N' is not a number [bad-data]"},
          {"int k[] = {3 - 1};", "1:14: expected ',' or '}', but found '-' [bad-data]"},
          {"int k[] = {1,\n#if X\n2,\n#endif\n};", "2:1: '#if' is not a number [bad-data]"},
          {"int a[] = {1};\nint b[] = {2};",
           "2:11: the file has more than one array: 'a' and 'b' [bad-data]"},
          {"int a[] = {1, 2", "1:1: the file ends inside the array [bad-data]"},
          {"int a;", "the file has no array with values, such as `int a[] = {1, 2};` [bad-data]"},
      });
  const Array cube = fit(read_data(samples + "cube.npy"), S16, {2, 3, 4});
  EXPECT_EQ(at_own_shape(encode_data(cube, "cube.h"), "cube.h"), cube);
}

TEST(MemoryDump, IsTheBytesOfTheBuffer) {
  const std::string_view dump = "1651 1 80000000 0 2\r\n0x04030201\r\n0xFFFEFFFF\r\n";
  EXPECT_EQ(fitted(dump, "a.dat", U8, {2, 4}), "[2, 4] 1 2 3 4 255 255 254 255");
  EXPECT_EQ(fitted(dump, "a.dat", S16, {4}), "[4] 513 1027 -1 -2");
  EXPECT_EQ(fitted(dump, "a.txt", S32, {2}), "[2] 67305985 -65537");
  EXPECT_EQ(fitted(dump, "a.dat", U8, {7}),
            "the file has 8 bytes, but x is u8 [7], which takes 7 [shape-mismatch]");
  EXPECT_EQ(shape_for_rank(decode_data(base::as_bytes(dump), "a.dat"), 1, S16), base::Shape{4});
  EXPECT_EQ(fitted("1651 1 c000 1 2\n0x0010\n0xFFFE\n", "a.dat", S16, {2}), "[2] 16 -2");
  EXPECT_EQ(fitted("1651 2 c000 1 2\n10\n-2\n", "a.dat", S16, {2}), "[2] 10 -2");
  EXPECT_EQ(fitted("1651 1 0 0 10\n0x00000001\n", "a.dat", U32, {1}),
            "1:6: the first line claims 0x10 words, which is 16, but the dump has 1 [bad-data]");
  EXPECT_EQ(fitted("1651 1 0 0 2\n1 2 3 4 5\n", "a.dat", U16, {2, 5}), "[2, 5] 1651 1 0 0 2 1 2 3 4 5");
}

}  // namespace
}  // namespace vcop::io
