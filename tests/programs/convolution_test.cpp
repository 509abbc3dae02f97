// The two full convolutions. The separable ones are in tensors_test.cpp.

#include <algorithm>
#include <array>
#include <random>

#include <gtest/gtest.h>

#include "tests/programs/harness.hpp"
#include "tests/programs/plain/tensors.hpp"

namespace vcop::program_tests {
namespace {

Arrays full_conv_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  const base::Shape& s = src.shape();
  const std::vector<std::int64_t> bias = given.inputs.at("bias").values();
  return {{"dst",
           {base::ElementType::S8,
            {std::ssize(bias), s[1], s[2]},
            plain::convolve(src.bytes(), given.inputs.at("weights").bytes(), bias, s[1], s[2],
                            static_cast<int>(given.argument("shift", 7)))}}};
}

const Subject direct_conv{"tensors/conv", full_conv_job};
const Subject im2col_conv{"tensors/conv_im2col", full_conv_job};

struct Layer {
  std::int64_t c, k, h, w;
  std::int64_t shift = 10;

  /// The biases leave results below, inside and above the range of the ReLU.
  Case make() const {
    io::Array bias = noise(base::ElementType::S32, {k}, 4);
    for (std::size_t n = 0; n < bias.size(); ++n) {
      bias.set(n, bias.get(n) >> std::max<std::int64_t>(24 - shift, 0));
    }
    return {{{"src", noise(base::ElementType::S8, {c, h, w})},
             {"weights", noise(base::ElementType::S8, {k, c, 3, 3}, 2)},
             {"bias", bias}},
            {{"shift", shift}}};
  }
  /// The share of a run in which both units would be multiplying, if they did only what the job needs.
  double multiplier_use(const Subject& subject) const {
    const std::int64_t cycles = expect_right(subject, make()).totals.cycles;
    return static_cast<double>(9 * c * k * h * w) / static_cast<double>(16 * cycles);
  }
};

void expect_right_layers(const Subject& subject) {
  expect_goldens_right(subject);
  for (const Layer& layer : {Layer{1, 1, 1, 1},
                             {64, 1, 3, 5},
                             {1, 64, 5, 17},
                             {3, 17, 9, 7, 31},
                             {1, 2, 20, 300, 0},
                             {9, 1, 91, 3},
                             {33, 9, 2, 16}}) {
    expect_right_and_clean(subject, layer.make());
  }
  // Weights that outgrow WBUF, and tiles that are cut short on every side.
  for (const Layer& layer : {Layer{64, 64, 3, 5}, {64, 8, 2, 95}, {64, 3, 7, 63}, {2, 33, 11, 257}}) {
    expect_right(subject, layer.make());
  }
}

TEST(Convolution, Direct) { expect_right_layers(direct_conv); }
TEST(Convolution, Im2col) { expect_right_layers(im2col_conv); }

TEST(Convolution, DirectKeepsTheMultipliersBusy) {
  for (const Layer& layer : {Layer{16, 16, 16, 16}, {16, 16, 32, 32}, {16, 16, 21, 53}}) {
    EXPECT_GE(layer.multiplier_use(direct_conv), 0.85) << layer.h << " x " << layer.w;
  }
}

TEST(Convolution, UnrollingCostsMostWithFewChannelsOut) {
  const Layer layer{16, 1, 32, 120};
  EXPECT_GT(layer.multiplier_use(direct_conv), 1.5 * layer.multiplier_use(im2col_conv));
}

// This is slow. Run it with --gtest_also_run_disabled_tests after changing how a program is tiled.
TEST(Convolution, DISABLED_RandomShapes) {
  std::mt19937_64 random(1);
  const auto up_to = [&](std::uint64_t most) { return static_cast<std::int64_t>(1 + random() % most); };
  constexpr std::array<std::array<std::uint64_t, 2>, 3> largest{{{4, 400}, {24, 70}, {200, 6}}};
  for (int round = 0; round < 192; ++round) {
    const auto [height, width] = largest[round % 3];
    const Case given =
        Layer{round % 64 + 1, up_to(round % 4 == 0 ? 64 : 9), up_to(height), up_to(width)}.make();
    expect_right_and_clean(direct_conv, given);
    expect_right_and_clean(im2col_conv, given);
  }
}

}  // namespace
}  // namespace vcop::program_tests
