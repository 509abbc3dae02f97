#include <string>

#include "io/input.hpp"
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

TEST(Wav, IsWrittenAsPythonWritesIt) {
  const Data data = read_data(samples + "stereo.wav");
  EXPECT_EQ(data.sample_rate, 22050);
  EXPECT_EQ(encode_data(data.array, "out.wav", data.sample_rate), sample("stereo.wav"));
  EXPECT_THROW(encode_data(Array(base::ElementType::U8, {1}, {200}), "out.wav"), base::Error);
}

}  // namespace
}  // namespace vcop::io
