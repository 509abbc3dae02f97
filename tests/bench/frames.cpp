// The programs of programs/frames at 1080p, and a convolution, with the cycle model on. Each run compiles its
// code afresh, as `host_seconds` counts it.

#include <algorithm>
#include <functional>
#include <optional>
#include <random>
#include <utility>

#include <benchmark/benchmark.h>

#include "driver/run.hpp"
#include "emu/element.hpp"
#include "tests/bench/common.hpp"
#include "tests/programs/plain/images.hpp"
#include "tests/programs/plain/tensors.hpp"

namespace vcop::bench {
namespace {

constexpr std::size_t frame_width = 1920;

struct FrameJob {
  std::string name;
  std::function<void(plain::Pixels)> plain;
  bool colour = false;
};

/// Gives the last run.
std::optional<driver::Run> emulate(benchmark::State& state, const std::string& path,
                                   const driver::Inputs& inputs, emu::Engine engine) {
  const auto program = load(path, inputs);
  if (engine == emu::Engine::Jit && !emu::jit::unavailable_reason().empty())
    state.SkipWithError("there is no JIT");
  std::optional<driver::Run> run;
  for ([[maybe_unused]] const auto turn : state) {
    state.PauseTiming();
    run.emplace(program, inputs, emu::Settings{.engine = engine});
    state.ResumeTiming();
    run->execute();
  }
  if (run) state.counters[cycles_counter] = static_cast<double>(run->sequencer().totals().cycles);
  return run;
}

void emulate_frame(benchmark::State& state, const FrameJob& job, emu::Engine engine) {
  emulate(state, "programs/frames/" + job.name + ".vasm", {{"src", {full_frame(job.colour)}}}, engine);
  state.counters[mean_counter] = static_cast<int>(Mean::Frames);
}

/// The weights cover all of s8, so that nothing is gained from their range.
void emulate_convolution(benchmark::State& state) {
  constexpr std::int64_t channels = 16;
  constexpr std::int64_t side = 256;
  std::minstd_rand random;
  const auto noise = [&](base::Shape shape, std::size_t count) {
    std::vector<std::uint8_t> bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random() >> 8); });
    return io::Array(base::ElementType::S8, std::move(shape), std::move(bytes));
  };
  const io::Array src = noise({channels, side, side}, channels * side * side);
  const io::Array taps = noise({channels, 3, 3}, channels * 9);
  const io::Array weights = noise({channels, channels}, channels * channels);
  std::vector<std::int64_t> biases(channels);
  std::vector<std::uint8_t> bias_bytes(4 * channels);
  for (std::int64_t k = 0; k < channels; ++k) {
    biases[k] = (k - channels / 2) * 100'000 / channels;
    emu::write_element(&bias_bytes[4 * k], base::ElementType::S32, biases[k]);
  }
  const std::optional<driver::Run> run =
      emulate(state, "programs/tensors/conv_fused.vasm",
              {{"src", {src}},
               {"depthwise", {taps}},
               {"pointwise", {weights}},
               {"bias", {io::Array(base::ElementType::S32, {channels}, bias_bytes)}}},
              emu::Engine::Jit);
  const plain::Bytes expected = plain::pointwise(plain::depthwise(src.bytes(), taps.bytes(), side, side, 7),
                                                 weights.bytes(), biases, 7);
  if (run &&
      run->sequencer().machine().contents(run->program(), *run->program().find_buffer("dst")) != expected)
    state.SkipWithError("the program and plain C++ disagree");
}

void plain_frame(benchmark::State& state, const FrameJob& job) {
  const io::Array src = full_frame(job.colour);
  for ([[maybe_unused]] const auto turn : state) job.plain(src.bytes());
}

const bool frames_registered = [] {
  using benchmark::DoNotOptimize;
  using plain::Pixels;
  const std::vector<FrameJob> jobs{
      {"sobel", [](Pixels src) { DoNotOptimize(plain::sobel(src, frame_width)); }},
      {"gaussian", [](Pixels src) { DoNotOptimize(plain::gaussian(src, frame_width)); }},
      {"median", [](Pixels src) { DoNotOptimize(plain::median(src, frame_width)); }},
      {"rgb_to_gray", [](Pixels src) { DoNotOptimize(plain::rgb_to_gray(src)); }, true},
      {"histogram", [](Pixels src) { DoNotOptimize(plain::histogram(src)); }},
      {"equalize", [](Pixels src) { DoNotOptimize(plain::equalize(src)); }},
      {"otsu",
       [](Pixels src) { DoNotOptimize(plain::binarize(src, plain::otsu_level(plain::histogram(src)))); }},
  };
  for (const FrameJob& job : jobs) {
    const std::string row = job.name + ".vasm";
    benchmark::RegisterBenchmark((row + "/jit").c_str(), emulate_frame, job, emu::Engine::Jit);
    benchmark::RegisterBenchmark((row + "/reference").c_str(), emulate_frame, job, emu::Engine::Reference);
    benchmark::RegisterBenchmark((row + "/plain").c_str(), plain_frame, job);
  }
  benchmark::RegisterBenchmark("conv_fused.vasm on 256 x 256, with 16 channels in and out",
                               emulate_convolution);
  return true;
}();

}  // namespace
}  // namespace vcop::bench
