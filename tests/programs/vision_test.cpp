// The programs that make lists, carry sums between tiles, and place their transfers by data.

#include "tests/programs/plain/vision.hpp"

#include <cstring>

#include <gtest/gtest.h>

#include "tests/programs/harness.hpp"

namespace vcop::program_tests {
namespace {

using enum base::ElementType;

template <class Element>
io::Array array_of(base::ElementType type, base::Shape shape, const std::vector<Element>& elements) {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(elements.data()),
                        elements.size() * sizeof(Element));
  return {type, std::move(shape), {bytes.begin(), bytes.end()}};
}

int width_of(const Case& given) { return static_cast<int>(given.inputs.at("src").shape()[1]); }

Arrays fast9_job(const Case& given) {
  const std::vector<plain::Point> corners =
      plain::fast9(given.inputs.at("src").bytes(), width_of(given),
                   static_cast<int>(given.argument("threshold", 20)), given.argument("suppress", 1) != 0);
  return {{"corners", array_of(U16, {std::ssize(corners), 2}, corners)},
          {"count", array_of(U32, {1}, std::vector{static_cast<std::uint32_t>(corners.size())})}};
}

Arrays integral_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  return {{"dst", array_of(U32, src.shape(), plain::integral(src.bytes(), width_of(given)))}};
}

Arrays remap_job(const Case& given) {
  const io::Array& map = given.inputs.at("map");
  std::vector<plain::Point> places(map.size() / 2);
  std::memcpy(places.data(), map.bytes().data(), map.bytes().size());
  return {{"dst",
           {U8,
            {map.shape()[0], map.shape()[1]},
            plain::remap(given.inputs.at("src").bytes(), width_of(given), places)}}};
}

/// A map of `size` that turns and stretches `src` as far as a window allows, with each place a little astray.
Case warped(io::Array src, const base::Shape& size) {
  const io::Array jitter = noise(U8, {size[0], size[1], 2});
  io::Array map(U16, jitter.shape());
  for (std::size_t n = 0; n < map.size(); ++n) {
    const auto x = static_cast<std::int64_t>(n / 2) % size[1];
    const auto y = static_cast<std::int64_t>(n / 2) / size[1];
    const std::int64_t place = n % 2 == 0 ? 50 * x + 14 * y : 14 * (size[1] - 1 - x) + 50 * y;
    map.set(n, std::min(place + jitter.get(n) % 32, 16 * src.shape()[1 - n % 2] - 1));
  }
  return {{{"src", std::move(src)}, {"map", map}}};
}

TEST(Frames, Fast9) {
  const Subject subject{"frames/fast9", fast9_job};
  expect_goldens_right(subject);
  for (const base::Shape& shape : {base::Shape{1, 1}, {6, 9}, {7, 7}, {8, 250}, {65, 9}, {31, 121}}) {
    expect_right_and_clean(subject, {{{"src", noise(U8, shape)}}});
  }
  expect_right_and_clean(subject, {{{"src", noise(U8, {33, 125})}}, {{"suppress", 0}, {"threshold", 0}}});
  expect_right(subject, {{{"src", noise(U8, {4096, 8})}}});
  expect_right(subject, {{{"src", noise(U8, {8, 4096})}}, {{"threshold", 60}}});
  expect_right(subject, {{{"src", photograph("camera.png")}}});
}

TEST(Frames, Integral) {
  const Subject subject{"frames/integral", integral_job};
  expect_goldens_right(subject);
  for (const base::Shape& shape :
       {base::Shape{1, 1}, {2, 2}, {5, 17}, {17, 8}, {1, 4096}, {300, 1}, {33, 515}}) {
    expect_right_and_clean(subject, {{{"src", noise(U8, shape)}}});
  }
  expect_right(subject, {{{"src", photograph("camera.png")}}});
  // The sums need all 32 bits.
  expect_right(subject, {{{"src", {U8, {4096, 4096}, plain::Bytes(4096 * 4096, 255)}}}});
}

TEST(Frames, Remap) {
  const Subject subject{"frames/remap", remap_job};
  expect_goldens_right(subject);
  expect_right_and_clean(subject, warped(noise(U8, {1, 1}), {1, 1}));
  expect_right_and_clean(subject, warped(noise(U8, {70, 131}), {17, 35}));
  expect_right_and_clean(subject, warped(noise(U8, {300, 900}), {3, 250}));
  expect_right(subject, warped(noise(U8, {2, 4096}), {16, 1320}));
  expect_right(subject, warped(photograph("camera.png"), {130, 141}));
}

}  // namespace
}  // namespace vcop::program_tests
