#include "tests/programs/plain/tensors.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include <gtest/gtest.h>

#include "tests/programs/harness.hpp"

namespace vcop::program_tests {
namespace {

constexpr base::ElementType s8 = base::ElementType::S8;

io::Array joined(const io::Array& a, const io::Array& b, std::int64_t axis) {
  base::Shape shape = a.shape();
  const std::int64_t rows = base::element_count({shape.begin(), shape.begin() + axis});
  shape[axis] += b.shape()[axis];
  return {s8, shape, plain::concat(a.bytes(), b.bytes(), rows)};
}

Arrays concat_job(const Case& given) {
  return {{"dst", joined(given.inputs.at("a"), given.inputs.at("b"), given.argument("axis", 1))}};
}

Arrays concat_free_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  return {{"dst", joined({s8, src.shape(), plain::relu(src.bytes(), 1)},
                         {s8, src.shape(), plain::relu(src.bytes(), -1)}, 1)}};
}

Arrays to_nhwc_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  const base::Shape& s = src.shape();
  return {{"dst", {s8, {s[0], s[2], s[3], s[1]}, plain::transpose_each(src.bytes(), s[1], s[2] * s[3])}}};
}

Arrays to_nchw_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  const base::Shape& s = src.shape();
  return {{"dst", {s8, {s[0], s[3], s[1], s[2]}, plain::transpose_each(src.bytes(), s[1] * s[2], s[3])}}};
}

Arrays conv_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  const base::Shape& s = src.shape();
  const std::vector<std::int64_t> bias = given.inputs.at("bias").values();
  const auto shift = [&](const char* name) { return static_cast<int>(given.argument(name, 7)); };
  const plain::Bytes middle =
      plain::depthwise(src.bytes(), given.inputs.at("depthwise").bytes(), s[1], s[2], shift("shift1"));
  return {{"dst",
           {s8,
            {std::ssize(bias), s[1], s[2]},
            plain::pointwise(middle, given.inputs.at("pointwise").bytes(), bias, shift("shift2"))}}};
}

/// [N, C, H, W], around the sizes of a vector, a band of channels and a tile.
const std::vector<base::Shape> awkward_tensors{
    {1, 1, 1, 1},   {1, 64, 1, 1},  {2, 1, 5, 17},    {3, 3, 17, 5},   {1, 64, 5, 17},
    {1, 9, 31, 33}, {2, 33, 9, 61}, {1, 131, 11, 13}, {1, 1, 40, 451}, {1, 2049, 1, 2}};

/// The cat, as a batch of one: [1, 300, 451, 3].
io::Array cat_nhwc() { return {s8, {1, 300, 451, 3}, photograph("chelsea.png").take_bytes()}; }
io::Array cat_nchw() { return to_nchw_job({{{"src", cat_nhwc()}}}).at("dst"); }

TEST(Tensors, Concat) {
  const Subject subject{"tensors/concat", concat_job};
  expect_goldens_right(subject);
  for (std::int64_t axis = 0; axis < 4; ++axis) {
    for (base::Shape shape : {base::Shape{1, 1, 1, 1}, {2, 64, 5, 17}, {1, 3, 300, 451}}) {
      const io::Array a = noise(s8, shape);
      shape[axis] = 2;
      expect_right_and_clean(subject, {{{"a", a}, {"b", noise(s8, shape, 2)}}, {{"axis", axis}}});
    }
  }
  const Outcome large = expect_right(
      subject, {{{"a", noise(s8, {1, 1, 1080, 1920})}, {"b", noise(s8, {1, 2, 1080, 1920}, 2)}}});
  EXPECT_EQ(large.totals.vcop, 0);
}

TEST(Tensors, SecureConcat) {
  emu::Settings settings{.check = true, .fill = {.seed = 1}};
  settings.silenced.insert(base::Warning::SoftwareCopy);
  for (std::int64_t axis = 0; axis < 4; ++axis) {
    for (base::Shape shape : {base::Shape{1, 1, 1, 1}, {2, 3, 61, 131}}) {
      const io::Array a = noise(s8, shape);
      shape[axis] = 2;
      Case given{{{"a", a}, {"b", noise(s8, shape, 2)}}, {{"axis", axis}, {"secure", 1}}};
      for (; given.cores <= 4; ++given.cores) {
        const Outcome outcome = run_program("tensors/concat", given, settings);
        expect_same(outcome.outputs, concat_job(given));
        EXPECT_EQ(outcome.totals.dma, 0);
      }
    }
  }
}

TEST(Tensors, FreeConcat) {
  const Subject subject{"tensors/concat_free", concat_free_job};
  expect_goldens_right(subject);
  for (const base::Shape& shape : awkward_tensors) {
    expect_right_and_clean(subject, {{{"src", noise(s8, shape)}}});
  }
  expect_right(subject, {{{"src", cat_nchw()}}});
  expect_right(subject, {{{"src", noise(s8, {1, 1, 1080, 1920})}}});
}

TEST(Tensors, Layouts) {
  const Subject to_nhwc{"tensors/nchw_to_nhwc", to_nhwc_job};
  const Subject to_nchw{"tensors/nhwc_to_nchw", to_nchw_job};
  expect_goldens_right(to_nhwc);
  expect_goldens_right(to_nchw);
  for (const base::Shape& s : awkward_tensors) {
    expect_right_and_clean(to_nhwc, {{{"src", noise(s8, s)}}});
    expect_right_and_clean(to_nchw, {{{"src", noise(s8, {s[0], s[2], s[3], s[1]})}}});
  }
  expect_right(to_nhwc, {{{"src", noise(s8, {1, 1, 1080, 1920})}}});
  expect_right(to_nchw, {{{"src", noise(s8, {1, 1080, 1920, 1})}}});
  for (const Outcome& cat :
       {expect_right(to_nhwc, {{{"src", cat_nchw()}}}), expect_right(to_nchw, {{{"src", cat_nhwc()}}})}) {
    EXPECT_LT(cat.totals.vcop, cat.totals.ddr.data) << "VCOP keeps up with DDR";
  }
}

/// The shifts and the biases leave results below, inside and above the range of the ReLU.
Case conv_case(io::Array src, std::int64_t kernels, std::int64_t shift1 = 7, std::int64_t shift2 = 8) {
  const std::int64_t channels = src.shape()[0];
  io::Array bias = noise(base::ElementType::S32, {kernels}, 4);
  for (std::size_t k = 0; k < bias.size(); ++k) {
    bias.set(k, bias.get(k) >> std::max<std::int64_t>(25 - shift2, 0));
  }
  return {{{"src", std::move(src)},
           {"depthwise", noise(s8, {channels, 3, 3}, 2)},
           {"pointwise", noise(s8, {kernels, channels}, 3)},
           {"bias", bias}},
          {{"shift1", shift1}, {"shift2", shift2}}};
}

void expect_right_convolution(const Subject& subject) {
  expect_goldens_right(subject);
  for (const std::int64_t channels : {1, 64}) {
    for (const std::int64_t kernels : {1, 64}) {
      expect_right_and_clean(subject, conv_case(noise(s8, {channels, 1, 1}), kernels));
      expect_right_and_clean(subject, conv_case(noise(s8, {channels, 5, 17}), kernels));
    }
  }
  expect_right_and_clean(subject, conv_case(noise(s8, {1, 33, 520}), 2, 0, 0));
  expect_right_and_clean(subject, conv_case(noise(s8, {33, 6, 40}), 3, 31, 31));
  expect_right(subject, conv_case(noise(s8, {33, 6, 256}), 1));
  expect_right_and_clean(subject, conv_case(noise(s8, {2, 17, 5}), 63, 9, 25));
  expect_right(subject, conv_case(noise(s8, {1, 1080, 1920}), 1));
}

TEST(Tensors, FusedConvolution) { expect_right_convolution({"tensors/conv_fused", conv_job}); }
TEST(Tensors, UnfusedConvolution) { expect_right_convolution({"tensors/conv_unfused", conv_job}); }

TEST(Tensors, FusionSavesTransfers) {
  io::Array cat = cat_nchw();
  cat.reshape({3, 300, 451});
  const Case given = conv_case(std::move(cat), 4);
  const emu::Totals fused = expect_right({"tensors/conv_fused", conv_job}, given).totals;
  const emu::Totals unfused = expect_right({"tensors/conv_unfused", conv_job}, given).totals;
  EXPECT_LT(4 * fused.ddr.data, unfused.ddr.data);
  EXPECT_LT(3 * fused.cycles, unfused.cycles);
}

// These two are slow. Run them with --gtest_also_run_disabled_tests after changing how a program is tiled.

TEST(Tensors, DISABLED_RandomShapes) {
  std::mt19937_64 random(1);
  const auto up_to = [&](std::uint64_t most) { return static_cast<std::int64_t>(1 + random() % most); };
  for (int round = 0; round < 128; ++round) {
    const std::int64_t c = round % 64 + 1;
    const std::int64_t h = up_to(round % 2 == 0 ? 4 : 24);
    const std::int64_t w = up_to(round % 2 == 0 ? 600 / (1 + c / 16) : 40);
    const Case given = conv_case(noise(s8, {c, h, w}), up_to(round % 3 == 0 ? 64 : 6));
    expect_right_and_clean({"tensors/conv_fused", conv_job}, given);
    expect_right_and_clean({"tensors/conv_unfused", conv_job}, given);
    expect_right_and_clean({"tensors/nchw_to_nhwc", to_nhwc_job},
                           {{{"src", noise(s8, {2, round + 1, h, w})}}});
    expect_right_and_clean({"tensors/nhwc_to_nchw", to_nchw_job},
                           {{{"src", noise(s8, {2, h, w, round + 1})}}});
  }
}

TEST(Tensors, DISABLED_LargestShapes) {
  const Case given = conv_case(noise(s8, {64, 1080, 1920}), 64);
  const Arrays right = conv_job(given);
  for (const char* name : {"tensors/conv_fused", "tensors/conv_unfused"})
    expect_same(run_program(name, given).outputs, right);
  expect_right({"tensors/nchw_to_nhwc", to_nhwc_job}, {{{"src", noise(s8, {1, 64, 1080, 1920})}}});
  expect_right({"tensors/nhwc_to_nchw", to_nchw_job}, {{{"src", noise(s8, {1, 1080, 1920, 64})}}});
}

}  // namespace
}  // namespace vcop::program_tests
