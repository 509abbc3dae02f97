// The programs of programs/frames at 1080p, with the cycle model on. Each run compiles its code afresh, as
// `host_seconds` counts it.

#include <functional>

#include <benchmark/benchmark.h>

#include "driver/run.hpp"
#include "tests/bench/common.hpp"
#include "tests/programs/plain/images.hpp"

namespace vcop::bench {
namespace {

constexpr std::size_t width = 1920;

struct FrameJob {
  std::string name;
  std::function<void(plain::Pixels)> plain;
  bool colour = false;
};

void emulate_frame(benchmark::State& state, const FrameJob& job, emu::Engine engine) {
  const driver::Inputs inputs{{"src", {full_frame(job.colour)}}};
  const auto program = load("programs/frames/" + job.name + ".vasm", inputs);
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
}

void plain_frame(benchmark::State& state, const FrameJob& job) {
  const io::Array src = full_frame(job.colour);
  for ([[maybe_unused]] const auto turn : state) job.plain(src.bytes());
}

const bool frames_registered = [] {
  using benchmark::DoNotOptimize;
  using plain::Pixels;
  const std::vector<FrameJob> jobs{
      {"sobel", [](Pixels src) { DoNotOptimize(plain::sobel(src, width)); }},
      {"gaussian", [](Pixels src) { DoNotOptimize(plain::gaussian(src, width)); }},
      {"median", [](Pixels src) { DoNotOptimize(plain::median(src, width)); }},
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
  return true;
}();

}  // namespace
}  // namespace vcop::bench
