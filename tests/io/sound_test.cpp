#include <array>
#include <string>
#include <string_view>

#include <unistd.h>

#include "io/input.hpp"
#include "io/wav.hpp"
#include "tests/io/readings.hpp"

namespace vcop::io {
namespace {

std::string sample(const std::string& name) {
  return std::string(base::as_text(read_bytes(samples + name, 1000)));
}

TEST(Wav, GivesSignedSamplesOfItsOwnWidth) {
  const std::string stereo = sample("stereo.wav");
  expect_readings("t.wav", {
                               {stereo, "[3, 2] 1 -2 32767 -32768 0 5"},
                               {sample("8-bit.wav"), "[3] -128 0 127"},
                               {sample("24-bit.wav"), "[2] 8388607 -2"},
                               {stereo.substr(0, stereo.size() - 4),
                                "the header claims 12 bytes of samples, but the file has 8 [bad-data]"},
                               {"ID3 and so on", "this is not a WAV file [bad-data]"},
                           });
}

TEST(Wav, IsRefusedWhereItWouldBeMisread) {
  const auto patched = [](std::string file, std::size_t at, std::string_view bytes) {
    return file.replace(at, bytes.size(), bytes);
  };
  constexpr std::size_t frame_size_at = 32;
  constexpr std::size_t data_size_at = 40;
  const std::string stereo = sample("stereo.wav");
  expect_readings(
      "t.wav",
      {
          {patched(stereo, 0, "RF64"),
           "this is RF64, the form of WAV for over 4 GB, which vcop does not read [bad-data]"},
          {patched(sample("24-bit.wav"), frame_size_at, "\4"),
           "the header gives each 24-bit sample 4 bytes, and does not say which of them count [bad-data]"},
          {patched(stereo, data_size_at, "\12").substr(0, stereo.size() - 2),
           "the last frame of samples has fewer than its 4 bytes [bad-data]"},
      });
}

TEST(Wav, InAPipeMustSayHowLargeItsSamplesAre) {
  const auto through_pipe = [](const std::string& file) {
    std::array<int, 2> ends{};
    EXPECT_EQ(::pipe(ends.data()), 0);
    EXPECT_EQ(::write(ends[1], file.data(), file.size()), std::ssize(file));
    ::close(ends[1]);
    std::string result = outcome([&] {
      WavDecoder decoder(ends[0], "-");
      Array block(decoder.type(), {2});
      decoder.read(block);
      return block;
    });
    ::close(ends[0]);
    return result;
  };
  EXPECT_EQ(through_pipe(sample("stereo.wav")), "[2] 1 -2");
  EXPECT_EQ(through_pipe(sample("24-bit.wav")),
            "in a pipe, this header leaves open whether 24-bit samples take 3 or 4 bytes [bad-data]");
}

TEST(Wav, IsWrittenAsPythonWritesIt) {
  const Data data = read_data(samples + "stereo.wav");
  EXPECT_EQ(data.sample_rate, 22050);
  EXPECT_EQ(encode_data(data.array, "out.wav", data.sample_rate), sample("stereo.wav"));
  EXPECT_THROW(encode_data(Array(base::ElementType::U8, {1}, {200}), "out.wav"), base::Error);
}

}  // namespace
}  // namespace vcop::io
