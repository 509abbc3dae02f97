#include "tests/bench/common.hpp"

#include <stdexcept>

namespace vcop::bench {
namespace {

io::Array photograph(const std::string& file) {
  return io::read_data(VCOP_SOURCE_DIR "/programs/images/" + file).array;
}

}  // namespace

std::shared_ptr<const isa::Program> load(const std::string& path, const driver::Inputs& inputs) {
  const driver::Loaded loaded = driver::load({.path = VCOP_SOURCE_DIR "/" + path}, inputs);
  if (!loaded.program) throw std::runtime_error(path + ": " + loaded.diagnostics.front().message);
  return loaded.program;
}

std::vector<std::uint8_t> pixels(std::size_t count) {
  const io::Array image = photograph("camera-128.png");
  std::vector<std::uint8_t> bytes(count);
  for (std::size_t n = 0; n < count; ++n) bytes[n] = image.bytes()[n % image.size()];
  return bytes;
}

io::Array full_frame(bool colour) {
  const io::Array image = photograph(colour ? "chelsea.png" : "camera.png");
  const std::int64_t channels = colour ? 3 : 1;
  const std::int64_t pitch = image.shape()[1] * channels;
  std::vector<std::uint8_t> bytes;
  for (std::int64_t y = 0; y < 1080; ++y) {
    const auto row = image.bytes().subspan(y % image.shape()[0] * pitch, pitch);
    for (std::int64_t x = 0; x < 1920 * channels; ++x) bytes.push_back(row[x % pitch]);
  }
  return {base::ElementType::U8, colour ? base::Shape{1080, 1920, 3} : base::Shape{1080, 1920},
          std::move(bytes)};
}

}  // namespace vcop::bench
