#include <algorithm>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "tests/programs/harness.hpp"
#include "tests/programs/histogram_job.hpp"
#include "tests/programs/plain/images.hpp"

namespace vcop::program_tests {
namespace {

constexpr base::ElementType u8 = base::ElementType::U8;

Subject stencil(const std::string& name, plain::Bytes (*filter)(plain::Pixels, std::size_t)) {
  return {
      name, [filter](const Case& given) -> Arrays {
        const io::Array& src = given.inputs.at("src");
        return {{"dst", {u8, src.shape(), filter(src.bytes(), static_cast<std::size_t>(src.shape()[1]))}}};
      }};
}

Subject pointwise(const std::string& name, plain::Bytes (*job)(plain::Pixels)) {
  return {name, [job](const Case& given) -> Arrays {
            const io::Array& src = given.inputs.at("src");
            return {{"dst", {u8, {src.shape()[0], src.shape()[1]}, job(src.bytes())}}};
          }};
}

Arrays otsu_outputs(const Case& given, int level) {
  const io::Array& src = given.inputs.at("src");
  Arrays outputs = histogram_job(given);
  outputs["level"] = {u8, {1}, {static_cast<std::uint8_t>(level)}};
  outputs["dst"] = {u8, src.shape(), plain::binarize(src.bytes(), level)};
  return outputs;
}

io::Array flat(const base::Shape& shape, std::uint8_t value) {
  return {u8, shape, plain::Bytes(static_cast<std::size_t>(base::element_count(shape)), value)};
}

/// Sizes around a vector, a strip and a tile, with noise; and the two flat extremes.
std::vector<io::Array> awkward_frames(bool colour = false) {
  const auto shaped = [colour](base::Shape shape) {
    if (colour) shape.push_back(3);
    return shape;
  };
  std::vector<io::Array> frames{flat(shaped({3, 7}), 0), flat(shaped({7, 9}), 255)};
  for (const base::Shape& shape :
       {base::Shape{1, 1}, {2, 2}, {5, 17}, {17, 5}, {1, 4096}, {4096, 1}, {41, 384}, {81, 385}}) {
    frames.push_back(noise(u8, shaped(shape)));
  }
  return frames;
}

/// Large frames run once each, and small ones under all checks. Gives the totals at 1080p.
emu::Totals expect_right_at_all_sizes(const Subject& subject) {
  expect_goldens_right(subject);
  for (const io::Array& src : awkward_frames()) expect_right_and_clean(subject, {{{"src", src}}});
  const io::Array cat = photograph("chelsea.png");
  expect_right_and_clean(subject, {{{"src", {u8, {300, 451}, plain::rgb_to_gray(cat.bytes())}}}});
  expect_right(subject, {{{"src", photograph("camera.png")}}});
  return expect_right(subject, {{{"src", noise(u8, {1080, 1920})}}}).totals;
}

double cycles_per_pixel(const emu::Totals& at_1080p) {
  return static_cast<double>(at_1080p.vcop) / (1080 * 1920);
}

TEST(Frames, Sobel) {
  const emu::Totals totals = expect_right_at_all_sizes(stencil("frames/sobel", plain::sobel));
  EXPECT_LE(cycles_per_pixel(totals), 0.55);
  // DDR's own time is the least that the transfers could take.
  EXPECT_LE(100 * totals.cycles, 115 * std::max(totals.vcop, totals.ddr.data));
}

TEST(Frames, SobelInKernelCKeepsUpWithAssembly) {
  const emu::Totals compiled = expect_right_at_all_sizes(stencil("kernelc/edges", plain::sobel));
  const emu::Totals by_hand = run_program("frames/sobel", {{{"src", noise(u8, {1080, 1920})}}}).totals;
  EXPECT_LE(100 * compiled.vcop, 105 * by_hand.vcop);
}

TEST(Frames, Gaussian) {
  EXPECT_LE(cycles_per_pixel(expect_right_at_all_sizes(stencil("frames/gaussian", plain::gaussian))), 0.33);
}

TEST(Frames, Median) {
  EXPECT_LE(cycles_per_pixel(expect_right_at_all_sizes(stencil("frames/median", plain::median))), 1.1);
}

TEST(Frames, RgbToGray) {
  const Subject subject = pointwise("frames/rgb_to_gray", plain::rgb_to_gray);
  expect_goldens_right(subject);
  for (const io::Array& src : awkward_frames(true)) expect_right_and_clean(subject, {{{"src", src}}});
  expect_right_and_clean(subject, {{{"src", photograph("chelsea.png")}}});
  EXPECT_LE(cycles_per_pixel(expect_right(subject, {{{"src", noise(u8, {1080, 1920, 3})}}}).totals), 0.4);
}

TEST(Frames, Histogram) {
  const Subject subject{"frames/histogram", histogram_job};
  EXPECT_LE(cycles_per_pixel(expect_right_at_all_sizes(subject)), 0.3);
  // Each lane's own count passes 17 bits.
  expect_right(subject, {{{"src", flat({1081, 1001}, 0)}}});
}

TEST(Frames, Equalize) {
  const Subject subject{"frames/equalize", [](const Case& given) {
                          Arrays outputs = pointwise("", plain::equalize).job(given);
                          outputs.merge(histogram_job(given));
                          return outputs;
                        }};
  expect_right_at_all_sizes(subject);
  // The dividend passes 32 bits.
  expect_right(subject, {{{"src", flat({4110, 4110}, 9)}}});
}

/// Any level within 0.5% of the best is right, so this job takes the program's level once it has checked it.
Arrays otsu_job(const Case& given) {
  const plain::Histogram bins = plain::histogram(given.inputs.at("src").bytes());
  const auto level = static_cast<int>(run_program("frames/otsu", given).outputs.at("level").get(0));
  EXPECT_GE(plain::between_class_variance(bins, level),
            0.995 * plain::between_class_variance(bins, plain::otsu_level(bins)));
  return otsu_outputs(given, level);
}

TEST(Frames, Otsu) {
  expect_right_at_all_sizes({"frames/otsu", otsu_job});
  expect_goldens_right({"frames/otsu", [](const Case& given) {
                          return otsu_outputs(
                              given, plain::otsu_level(plain::histogram(given.inputs.at("src").bytes())));
                        }});
}

// The most pixels, at the greatest distance: the sums just fit 32 bits.
TEST(Frames, OtsuAtItsLimit) {
  io::Array src = flat({4096, 4096}, 255);
  src.set(0, 0);
  src.set(1, 254);
  const Case given{{{"src", src}}};
  expect_same(run_program("frames/otsu", given).outputs, otsu_outputs(given, 0));
}

// Classes of very different sizes, with means as little as 1 apart, strain the floating point.
TEST(Frames, OtsuOnLopsidedHistograms) {
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): tests are seeded
  for (int round = 0; round < 30; ++round) {
    const std::uint64_t spread = round % 2 == 0 ? 4 : 256;
    const std::uint64_t darkest = random() % (257 - spread);
    plain::Bytes pixels;
    for (int peak = 0; peak < 4; ++peak) {
      const std::uint64_t most = std::uint64_t{1} << random() % 15;
      const auto value = static_cast<std::uint8_t>(darkest + random() % spread);
      pixels.insert(pixels.end(), 1 + random() % most, value);
    }
    expect_right({"frames/otsu", otsu_job}, {{{"src", {u8, {1, std::ssize(pixels)}, pixels}}}});
  }
}

}  // namespace
}  // namespace vcop::program_tests
