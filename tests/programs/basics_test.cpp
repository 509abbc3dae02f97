#include "tests/programs/plain/basics.hpp"

#include <vector>

#include <gtest/gtest.h>

#include "tests/programs/harness.hpp"
#include "tests/programs/histogram_job.hpp"

namespace vcop::program_tests {
namespace {

io::Array list_of(const plain::Values& values) {
  return io::Array::from_values({std::ssize(values)}, values);
}

/// The buffer's values if the case supplies it, and otherwise `f` of each index.
template <typename F>
plain::Values supplied_or(const Case& given, const std::string& name, std::int64_t count, F f) {
  if (given.inputs.contains(name)) return given.inputs.at(name).values();
  plain::Values values;
  for (std::int64_t k = 0; k < count; ++k) values.push_back(f(k));
  return values;
}

Arrays threshold_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  return {{"dst", {src.type(), src.shape(), plain::threshold(src.bytes(), given.argument("limit", 128))}}};
}

Arrays compact_job(const Case& given) {
  const plain::Bytes kept = plain::compact(given.inputs.at("src").bytes(), given.argument("limit", 128));
  return {{"kept", list_of({kept.begin(), kept.end()})}, {"count", list_of({std::ssize(kept)})}};
}

Arrays lookup_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  const plain::Values table = supplied_or(given, "table", 256, [](auto k) { return (k * k + 127) / 255; });
  return {{"dst",
           {src.type(), src.shape(), plain::lookup(src.bytes(), plain::Bytes(table.begin(), table.end()))}}};
}

Arrays transpose_job(const Case& given) {
  const io::Array& src = given.inputs.at("src");
  const base::Shape& shape = src.shape();
  return {{"dst",
           {src.type(),
            {shape[1], shape[0]},
            plain::transpose(src.bytes(), static_cast<std::size_t>(shape[1]))}}};
}

Arrays expand_job(const Case& given) {
  return {
      {"dst", list_of(plain::expand(given.inputs.at("flags").bytes(), given.inputs.at("packed").values()))}};
}

Arrays interpolate_job(const Case& given) {
  const plain::Values knots = supplied_or(given, "knots", 17, [](auto k) { return 500 * k * (16 - k); });
  return {{"dst", list_of(plain::interpolate(given.inputs.at("src").values(), knots))}};
}

Arrays weighted_histogram_job(const Case& given) {
  return {{"bins", list_of(plain::weighted_histogram(given.inputs.at("src").bytes(),
                                                     given.inputs.at("weight").bytes()))}};
}

Arrays circular_fir_job(const Case& given) {
  return {
      {"dst", list_of(plain::circular_fir(given.inputs.at("ring").values(), given.inputs.at("taps").values(),
                                          static_cast<std::size_t>(given.argument("start", 0)),
                                          static_cast<std::size_t>(given.argument("length", 512))))}};
}

/// The photograph, and noise from the smallest size to the largest.
std::vector<io::Array> small_images() {
  std::vector<io::Array> images{photograph("camera-128.png")};
  for (const base::Shape& shape :
       {base::Shape{1, 8}, {5, 24}, {128, 8}, {1, 128}, {33, 40}, {127, 120}, {128, 128}}) {
    images.push_back(noise(base::ElementType::U8, shape));
  }
  return images;
}

TEST(Basics, ThresholdAndCompact) {
  for (const Subject& subject :
       {Subject{"basics/threshold", threshold_job}, {"basics/compact", compact_job}}) {
    expect_goldens_right(subject);
    for (const io::Array& src : small_images()) expect_right_and_clean(subject, {{{"src", src}}});
    for (const std::int64_t limit : {-1, 0, 254, 255, 70000}) {
      expect_right_and_clean(subject, {{{"src", photograph("camera-128.png")}}, {{"limit", limit}}});
    }
  }
}

TEST(Basics, LookupHistogramAndTranspose) {
  const Subject lookup{"basics/lookup", lookup_job};
  for (const Subject& subject :
       {lookup, {"basics/histogram", histogram_job}, {"basics/transpose", transpose_job}}) {
    expect_goldens_right(subject);
    for (const io::Array& src : small_images()) expect_right_and_clean(subject, {{{"src", src}}});
  }
  expect_right_and_clean(
      lookup, {{{"src", photograph("camera-128.png")}, {"table", noise(base::ElementType::U8, {256})}}});
}

TEST(Basics, WeightedHistogram) {
  const Subject subject{"basics/weighted_histogram", weighted_histogram_job};
  expect_goldens_right(subject);
  for (const io::Array& src : small_images()) {
    expect_right_and_clean(subject, {{{"src", src}, {"weight", noise(src.type(), src.shape(), 2)}}});
  }
}

TEST(Basics, Expand) {
  const Subject subject{"basics/expand", expand_job};
  expect_goldens_right(subject);
  for (const std::int64_t length : {8, 1000, 8192}) {
    io::Array flags = noise(base::ElementType::U8, {length});
    for (std::uint8_t& flag : flags.bytes()) flag &= 0x81U;
    expect_right_and_clean(subject,
                           {{{"flags", flags}, {"packed", noise(base::ElementType::S16, {length}, 2)}}});
  }
}

TEST(Basics, Interpolate) {
  const Subject subject{"basics/interpolate", interpolate_job};
  expect_goldens_right(subject);
  const io::Array src = noise(base::ElementType::U16, {4096});
  expect_right_and_clean(subject, {{{"src", src}}});
  expect_right_and_clean(subject, {{{"src", src}, {"knots", noise(base::ElementType::S16, {17}, 2)}}});
}

TEST(Basics, CircularFir) {
  const Subject subject{"basics/circular_fir", circular_fir_job};
  expect_goldens_right(subject);
  for (const std::int64_t order : {1, 5, 32}) {
    const Arrays inputs{{"ring", noise(base::ElementType::S16, {512})},
                        {"taps", noise(base::ElementType::S16, {order}, 2)}};
    for (const std::int64_t start : {0, 505, 511}) {
      expect_right_and_clean(subject, {inputs, {{"start", start}, {"length", 528}}});
    }
  }
}

}  // namespace
}  // namespace vcop::program_tests
