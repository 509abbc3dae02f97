// Bounds on the memory that reading and writing take.

#include <cstddef>
#include <fstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <malloc.h>
#include <zlib.h>

#include "io/stream/writer.hpp"
#include "tests/io/readings.hpp"
#include "tests/support/scratch_folder.hpp"

namespace vcop::io {
namespace {

constexpr std::size_t megabyte = 1 << 20;

std::size_t peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  std::size_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes << 10;
}

class Memory : public testing::Test {
 protected:
  void SetUp() override {
    // Large blocks then go back to the system as soon as they are freed.
    if (mallopt(M_MMAP_THRESHOLD, 128 << 10) != 1) GTEST_SKIP() << "a sanitizer holds on to freed memory";
    if (!forget_peak()) GTEST_SKIP() << "the peak cannot be reset";
  }

  template <class Work>
  static std::size_t taken_by(const Work& work) {
    forget_peak();
    const std::size_t before = peak_resident_bytes();
    work();
    return peak_resident_bytes() - before;
  }

 private:
  static bool forget_peak() { return (std::ofstream("/proc/self/clear_refs") << "5" << std::flush).good(); }
};

std::string png_word(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string png_chunk(const std::string& name, const std::string& data) {
  const std::string named = name + data;
  return png_word(data.size()) + named + png_word(crc32_z(0, base::as_bytes(named).data(), named.size()));
}

struct LargePng {
  static constexpr std::size_t side = 4200;

  bool is_indexed = false;
  bool is_interlaced = false;
  char last_filter = 0;
  char last_pixel = 0;
  std::string interruption{};  ///< a chunk among the pixels

  std::string bytes() const {
    // The seven passes of an interlaced image have 15 rows for every 8 of its own.
    std::string rows(side * side + (is_interlaced ? side / 8 * 15 : side), '\0');
    rows[rows.size() - side - 1] = last_filter;
    rows.back() = last_pixel;
    std::string pixels(megabyte, '\0');
    uLongf size = pixels.size();
    compress2(reinterpret_cast<Bytef*>(pixels.data()), &size, base::as_bytes(rows).data(), rows.size(), 1);
    const std::string encoding{8, static_cast<char>(is_indexed ? 3 : 0), 0, 0,
                               static_cast<char>(is_interlaced)};
    return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", png_word(side) + png_word(side) + encoding) +
           (is_indexed ? png_chunk("PLTE", "rgb") : "") + png_chunk("IDAT", pixels.substr(0, size - 40)) +
           interruption + png_chunk("IDAT", pixels.substr(size - 40, 40)) + png_chunk("IEND", "");
  }
};

TEST_F(Memory, ALargePngThatIsDamagedAtItsEndIsRefusedBeforeItIsHeld) {
  for (const Reading& damaged : std::vector<Reading>{
           {LargePng{.last_filter = 5}.bytes(), "a row has an unknown filter"},
           {LargePng{.is_interlaced = true, .last_filter = 5}.bytes(), "a row has an unknown filter"},
           {LargePng{.is_indexed = true, .last_pixel = 1}.bytes(), "it uses colour 1 of a palette of 1"},
           {LargePng{.interruption = png_chunk("tEXt", "")}.bytes(), "its chunks are out of order"},
       }) {
    const auto read = [&] {
      expect_readings("t.png",
                      {{damaged.bytes, "the PNG file is damaged: " + damaged.expected + " [bad-data]"}});
    };
    EXPECT_LT(taken_by(read), 4 * megabyte) << damaged.expected;
  }
  const Array intact = at_own_shape(LargePng{.is_interlaced = true, .last_pixel = 9}.bytes(), "t.png");
  EXPECT_EQ(intact.get(intact.size() - 1), 9);
}

TEST_F(Memory, ATableInOneRowTakesAFewTimesItsSize) {
  constexpr std::size_t count = 400'000;
  std::string row;
  for (std::size_t n = 0; n < count; ++n) row += "17,";
  const auto read = [&] { EXPECT_EQ(decode_data(base::as_bytes(row), "t.csv").array.size(), count); };
  EXPECT_LT(taken_by(read), 5 * row.size());
}

TEST_F(Memory, SoundIsWrittenAndReadABlockAtATime) {
  constexpr std::int64_t blocks = 100;
  const test_support::ScratchFolder folder;
  const StreamName name(folder / "long.wav");
  Array block(base::ElementType::S32, {10'000, 2});
  const auto write = [&] {
    OutputSet files;
    const std::unique_ptr<StreamWriter> writer = open_stream({name}, files);
    for (std::int64_t n = 0; n < blocks; ++n) {
      block.set(1, -n);
      writer->write({block});
    }
    writer->finish();
    files.commit();
  };
  EXPECT_LT(taken_by(write), 2 * megabyte);

  const std::unique_ptr<StreamReader> reader = open_stream(name);
  reader->cut_for(block.type(), block.shape(), Plane::Y);
  const auto read = [&] {
    const std::unique_ptr<StreamReader> again = open_stream(name);
    again->cut_for(block.type(), block.shape(), Plane::Y);
    std::int64_t n = 0;
    for (; again->advance(); ++n) EXPECT_EQ(again->item(Plane::Y)().array.get(1), -n);
    EXPECT_EQ(n, blocks);
  };
  EXPECT_EQ(reader->count(), blocks);
  EXPECT_LT(taken_by(read), 2 * megabyte);
}

}  // namespace
}  // namespace vcop::io
