// Stepping back from the end of sobel.vasm on 4096 x 4096.

#include <chrono>
#include <fstream>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "debugger/core/session.hpp"
#include "driver/run.hpp"
#include "tests/bench/common.hpp"

namespace vcop::bench {
namespace {

/// Since the last reset.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return std::stod(line.substr(line.find(':') + 1)) / 1024;
  }
  return 0;
}

void reset_peak() { std::ofstream("/proc/self/clear_refs") << "5"; }

/// A step back costs most just before a snapshot, so this steps back from many moments and reports the worst.
void step_back(benchmark::State& state) {
  constexpr std::int64_t side = 4096;
  constexpr int samples = 100;
  constexpr int steps_between = 1000;
  reset_peak();
  driver::Inputs inputs;
  inputs["src"].array = io::Array(base::ElementType::U8, {side, side}, pixels(side * side));
  const auto program = load("programs/frames/sobel.vasm", inputs);
  debugger::Session session(driver::Run(program, std::move(inputs), {}).sequencer());
  session.resume();
  if (session.stop().reason != debugger::StopReason::End) return state.SkipWithError("it did not end");

  for ([[maybe_unused]] const auto turn : state) {
    std::chrono::duration<double> worst{};
    for (int n = 0; n < samples; ++n) {
      const auto start = std::chrono::steady_clock::now();
      session.step(-1);
      worst = std::max<std::chrono::duration<double>>(worst, std::chrono::steady_clock::now() - start);
      session.step(-steps_between);
    }
    state.SetIterationTime(worst.count());
  }
  state.SetLabel(fmt::format("the worst of {}; {:.0f} MB at the peak", samples, peak_megabytes()));
}

BENCHMARK(step_back)
    ->Name("`reverse-step` at the end of sobel.vasm on 4096 x 4096")
    ->UseManualTime()
    ->Iterations(1);

}  // namespace
}  // namespace vcop::bench
