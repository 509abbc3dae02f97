#include "tests/programs/plain/streams.hpp"

#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "driver/stream.hpp"
#include "tests/programs/harness.hpp"

namespace vcop::program_tests {
namespace {

Arrays background_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  plain::Values model =
      given.inputs.contains("model") ? given.inputs.at("model").values() : plain::Values(src.size());
  io::Array mask(src.type(), src.shape(), plain::background(src.bytes(), model, given.argument("limit", 25)));
  return {{"mask", std::move(mask)}, {"model", io::Array::from_values(src.shape(), model)}};
}

Arrays fir_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  return {{"dst",
           io::Array::from_values(src.shape(), plain::fir(src.values(), given.inputs.at("taps").values()))}};
}

/// The values of `output` for each of `items` as `src`, one after another.
plain::Values streamed(const std::string& program, driver::Inputs inputs, const std::vector<io::Array>& items,
                       const std::string& output) {
  inputs["src"].array = items.front();
  const driver::Loaded loaded =
      driver::load({VCOP_SOURCE_DIR "/programs/streams/" + program + ".vasm"}, inputs);
  driver::Run run(loaded.program, std::move(inputs), {});
  const driver::Stream stream(run);
  plain::Values values;
  std::uint64_t compilations = 0;
  for (std::size_t n = 0; n < items.size(); ++n) {
    if (n > 0) run = stream.after(run, {{"src", {items[n]}}});
    run.execute();
    for (const std::int64_t value : run.read(output).values()) values.push_back(value);
    if (const emu::jit::Engine* jit = run.sequencer().core().jit()) {
      if (n == 0) compilations = jit->compilations();
      EXPECT_EQ(jit->compilations(), compilations);
    }
  }
  return values;
}

TEST(Streams, Background) {
  using enum base::ElementType;
  const Subject subject{"streams/background", background_job};
  for (const base::Shape& shape : {base::Shape{1, 1}, {5, 17}, {1, 8192}, {8193, 1}, {41, 601}}) {
    expect_right_and_clean(subject, {{{"src", noise(U8, shape)}, {"model", noise(U16, shape, 2)}}});
  }
  for (const std::int64_t limit : {0, 128, 255}) {
    expect_right_and_clean(
        subject, {{{"src", noise(U8, {9, 99})}, {"model", noise(U16, {9, 99}, 2)}}, {{"limit", limit}}});
  }
  expect_right(subject, {{{"src", photograph("camera.png")}}});
  expect_right(subject, {{{"src", noise(U8, {1080, 1920})}}});
}

TEST(Streams, BackgroundCarriesItsModel) {
  std::vector<io::Array> items;
  plain::Values model(std::size_t{7} * 13);
  plain::Values masks;
  for (std::uint64_t n = 0; n < 30; ++n) {
    items.push_back(noise(base::ElementType::U8, {7, 13}, n / 25));
    for (const std::uint8_t mark : plain::background(items.back().bytes(), model, 25)) masks.push_back(mark);
  }
  EXPECT_EQ(streamed("background", {}, items, "mask"), masks);
}

TEST(Streams, Fir) {
  using enum base::ElementType;
  const Subject subject{"streams/fir", fir_job};
  for (const auto& [n, order] :
       {std::pair{1, 1}, {1, 64}, {31, 2}, {33, 17}, {64, 64}, {257, 63}, {2500, 5}}) {
    expect_right_and_clean(subject, {{{"src", noise(S16, {n})}, {"taps", noise(S16, {order}, 2)}}});
  }
  // Small taps keep the sums clear of saturation.
  expect_right(subject, {{{"src", noise(S16, {100'003})}, {"taps", noise(S8, {64})}}});
}

TEST(Streams, FirInBlocksIsFirOfTheWhole) {
  const io::Array taps = noise(base::ElementType::S8, {64});
  for (const std::int64_t block : {1, 20, 64, 300}) {
    std::vector<io::Array> items;
    plain::Values whole;
    for (std::uint64_t n = 0; n < 5 || whole.size() < 70; ++n) {
      items.push_back(noise(base::ElementType::S16, {block}, n));
      for (const std::int64_t sample : items.back().values()) whole.push_back(sample);
    }
    EXPECT_EQ(streamed("fir", {{"taps", {taps}}}, items, "dst"), plain::fir(whole, taps.values())) << block;
  }
}

}  // namespace
}  // namespace vcop::program_tests
