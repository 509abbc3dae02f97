// The programs that share out their work give, on several cores, what they give on one. The other files of
// this folder hold that against plain C++.

#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "driver/bundled.hpp"
#include "tests/programs/harness.hpp"

namespace vcop::program_tests {
namespace {

struct SplitProgram {
  std::string name;
  /// The first has five tiles or more, which no count of cores deals evenly. The second leaves cores with
  /// none.
  std::vector<Case> cases;

  friend std::ostream& operator<<(std::ostream& out, const SplitProgram& program) {
    return out << program.name;
  }
};

Case picture(const base::Shape& shape, Arguments arguments = {}) {
  return {{{"src", noise(base::ElementType::U8, shape)}}, std::move(arguments)};
}

Case tensor(const base::Shape& shape) { return {{{"src", noise(base::ElementType::S8, shape)}}}; }

Case with_input(Case given, const std::string& name, base::ElementType type, const base::Shape& shape,
                int bits_dropped = 0) {
  io::Array array = noise(type, shape, given.inputs.size() + 1);
  for (std::size_t n = 0; n < array.size(); ++n) array.set(n, array.get(n) >> bits_dropped);
  given.inputs[name] = std::move(array);
  return given;
}

Case mapped(std::int64_t height, std::int64_t width) {
  return with_input(picture({40, 50}), "map", base::ElementType::U16, {height, width, 2}, 7);
}

Case sound(std::int64_t samples) {
  constexpr base::ElementType s16 = base::ElementType::S16;
  return with_input(with_input({}, "src", s16, {samples}), "taps", s16, {5}, 2);
}

Case pair_of(const base::Shape& a, const base::Shape& b, Arguments arguments) {
  constexpr base::ElementType s8 = base::ElementType::S8;
  return with_input(with_input({{}, std::move(arguments)}, "a", s8, a), "b", s8, b);
}

Case biased(const base::Shape& shape, std::int64_t k) {
  return with_input(tensor(shape), "bias", base::ElementType::S32, {k}, 18);
}

Case full_layer(const base::Shape& shape, std::int64_t k) {
  return with_input(biased(shape, k), "weights", base::ElementType::S8, {k, shape[0], 3, 3}, 3);
}

Case separable_layer(const base::Shape& shape, std::int64_t k) {
  constexpr base::ElementType s8 = base::ElementType::S8;
  return with_input(with_input(biased(shape, k), "depthwise", s8, {shape[0], 3, 3}), "pointwise", s8,
                    {k, shape[0]});
}

std::vector<SplitProgram> split_programs() {
  const std::vector<Case> stencil{picture({3, 1601}), picture({1, 1})};
  const std::vector<Case> flat{picture({131, 503}), picture({3, 7})};
  const std::vector<Case> separable{separable_layer({2, 3, 1031}, 3), separable_layer({1, 1, 1}, 1)};
  const std::vector<Case> full{full_layer({2, 3, 1031}, 1), full_layer({3, 5, 7}, 19),
                               full_layer({1, 1, 1}, 1)};
  return {
      {"frames/equalize", flat},
      {"frames/fast9", {picture({8, 487}), picture({7, 7}, {{"suppress", 0}})}},
      {"frames/gaussian", stencil},
      {"frames/histogram", flat},
      {"frames/median", stencil},
      {"frames/otsu", flat},
      {"frames/remap", {mapped(65, 7), mapped(1, 1)}},
      {"frames/rgb_to_gray", {picture({43, 509, 3}), picture({1, 1, 3})}},
      {"frames/sobel", stencil},
      {"kernelc/edges", stencil},
      {"streams/background", {picture({67, 503}), picture({1, 1})}},
      {"streams/fir", {sound(1031), sound(3)}},
      {"tensors/concat", {pair_of({2, 3, 5, 7}, {2, 3, 5, 2}, {{"axis", 3}})}},
      {"tensors/concat_free", {tensor({1, 3, 23, 503}), tensor({1, 1, 1, 1})}},
      {"tensors/conv", full},
      {"tensors/conv_fused", separable},
      {"tensors/conv_im2col", full},
      {"tensors/conv_unfused", separable},
      {"tensors/nchw_to_nhwc", {tensor({5, 3, 5, 7}), tensor({1, 131, 1, 3})}},
      {"tensors/nhwc_to_nchw", {tensor({5, 5, 7, 3}), tensor({1, 1, 3, 131})}},
  };
}

class Split : public testing::TestWithParam<SplitProgram> {};

TEST_P(Split, GivesWhatOneCoreGives) {
  const emu::Settings strict{.check = true, .fill = {.seed = 1}};
  for (Case given : GetParam().cases) {
    const Arrays alone = run_program(GetParam().name, given, strict).outputs;
    ASSERT_FALSE(alone.empty());
    for (given.cores = 2; given.cores <= 4; ++given.cores) {
      SCOPED_TRACE(std::to_string(given.cores) + " cores");
      expect_same(run_program(GetParam().name, given, strict).outputs, alone);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cores, Split, testing::ValuesIn(split_programs()), [](const auto& test) {
  return test.param.name.substr(test.param.name.find('/') + 1);
});

TEST(Cores, ShareEveryProgramWithIndependentTiles) {
  std::set<std::string> whole;
  for (const driver::BundledProgram& program : driver::bundled_programs(VCOP_SOURCE_DIR "/programs")) {
    const std::string& name = program.name;
    if (name.starts_with("frames/") || name.starts_with("streams/") || name.starts_with("tensors/"))
      whole.insert(name);
  }
  for (const SplitProgram& program : split_programs()) whole.erase(program.name);
  EXPECT_EQ(whole, std::set<std::string>{"frames/integral"});
}

}  // namespace
}  // namespace vcop::program_tests
