// What `--check` and the debugger cost on the frame programs at 1080p, each beside a plain run of the same
// program. Every run compiles its code afresh.

#include <algorithm>
#include <ctime>
#include <limits>
#include <string>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "debugger/core/session.hpp"
#include "driver/run.hpp"
#include "tests/bench/common.hpp"

namespace vcop::bench {
namespace {

/// For remap.vasm: a slight zoom, in sixteenths of a pixel.
io::Array zoom_map(std::int64_t rows, std::int64_t columns) {
  io::Array map(base::ElementType::U16, {rows, columns, 2});
  for (std::int64_t n = 0; n < rows * columns; ++n) {
    map.set(2 * n, n % columns * 15);
    map.set(2 * n + 1, n / columns * 15);
  }
  return map;
}

double cpu_seconds_of(const auto& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

class FrameProgram {
 public:
  explicit FrameProgram(const std::string& name) {
    const io::Array& src = inputs_["src"].array = full_frame(name == "rgb_to_gray");
    if (name == "remap") inputs_["map"].array = zoom_map(src.shape()[0], src.shape()[1]);
    program_ = load("programs/frames/" + name + ".vasm", inputs_);
  }

  double run(bool check) const {
    driver::Run fresh(program_, inputs_, {.check = check});
    return cpu_seconds_of([&] { fresh.execute(); });
  }
  double debug() const {
    debugger::Session session(driver::Run(program_, inputs_, {}).sequencer());
    return cpu_seconds_of([&] { session.resume(); });
  }

 private:
  driver::Inputs inputs_;
  std::shared_ptr<const isa::Program> program_;
};

/// Takes turns between the two, and gives the fastest of each.
void beside_a_plain_run(benchmark::State& state, const std::string& name,
                        double (*measure)(const FrameProgram&)) {
  constexpr int turns = 5;
  const FrameProgram program(name);
  double plain = std::numeric_limits<double>::infinity();
  double watched = plain;
  for ([[maybe_unused]] const auto once : state) {
    for (int turn = 0; turn < turns; ++turn) {
      plain = std::min(plain, program.run(false));
      watched = std::min(watched, measure(program));
    }
    state.SetIterationTime(watched);
  }
  state.SetLabel(fmt::format("{:.2f} times a plain run", watched / plain));
}

const bool checks_registered = [] {
  const auto add = [](const char* what, const std::string& name, double (*measure)(const FrameProgram&)) {
    const std::string row = fmt::format("`{}` of {}.vasm at 1080p", what, name);
    benchmark::RegisterBenchmark(row.c_str(), beside_a_plain_run, name, measure)
        ->UseManualTime()
        ->Iterations(1);
  };
  for (const char* name : {"sobel", "gaussian", "median", "rgb_to_gray", "histogram", "equalize", "otsu",
                           "integral", "fast9", "remap"}) {
    add("--check", name, [](const FrameProgram& program) { return program.run(true); });
  }
  add("continue", "sobel", [](const FrameProgram& program) { return program.debug(); });
  return true;
}();

}  // namespace
}  // namespace vcop::bench
