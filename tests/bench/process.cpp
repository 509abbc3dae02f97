// The vcop command itself, in a new process each time: cold caches, and no page of memory yet touched.

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <optional>
#include <random>
#include <vector>

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.hpp"
#include "tests/bench/common.hpp"
#include "tests/support/scratch_folder.hpp"

namespace vcop::bench {
namespace {

std::string bundled(const std::string& file) { return VCOP_SOURCE_DIR "/programs/" + file; }

/// Gives the seconds of CPU time, user and system, unless it fails.
std::optional<double> run_vcop(std::vector<std::string> arguments, const char* command = VCOP_COMMAND) {
  arguments.insert(arguments.begin(), {command, "run"});
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  int status = -1;
  rusage usage{};
  if (posix_spawnp(&child, command, &actions, nullptr, pointers.data(), environ) == 0) {
    wait4(child, &status, 0, &usage);
  }
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) return std::nullopt;
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/// The first number of this name in a report.
double reported(const std::string& path, const std::string& name) {
  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return std::stod(text.substr(text.find(':', text.find('"' + name + '"')) + 1));
}

void small_kernel(benchmark::State& state) {
  for ([[maybe_unused]] const auto turn : state) {
    if (!run_vcop({bundled("basics/lookup.vasm"), "--in", "src=" + bundled("images/camera-128.png")})) {
      return state.SkipWithError("vcop failed");
    }
  }
}

void sobel_host_seconds(benchmark::State& state, std::vector<std::string> arguments) {
  const test_support::ScratchFolder folder;
  const std::string report = folder / "report.json";
  io::write_data(folder / "src.pgm", full_frame(false));
  arguments.insert(arguments.end(),
                   {bundled("frames/sobel.vasm"), "--in", "src=" + folder / "src.pgm", "--report", report});
  double total = 0;
  for ([[maybe_unused]] const auto turn : state) {
    if (!run_vcop(arguments)) return state.SkipWithError("vcop failed");
    const double seconds = reported(report, "host_seconds");
    state.SetIterationTime(seconds);
    total += seconds;
  }
  const double chip = reported(report, "cycles") / chip_hertz * static_cast<double>(state.iterations());
  state.SetLabel(fmt::format("{:.2f} times the chip", total / chip));
}

/// The tiled photograph with a camera's noise, without which a compressor would find each tile in the one
/// before.
io::Array noisy_frame() {
  io::Array frame = full_frame(false);
  std::mt19937 random(1);
  for (std::uint8_t& pixel : frame.bytes())
    pixel = std::clamp(pixel + static_cast<int>(random() % 3) - 1, 0, 255);
  return frame;
}

/// The build that VCOP_BASELINE names takes turns with this one, on the same files. ffmpeg writes the input,
/// so that a PNG has the filters and the compression of one that comes from elsewhere.
void sobel_between_files(benchmark::State& state, const std::string& format) {
  const test_support::ScratchFolder folder;
  const std::string source = folder / ("src." + format);
  io::write_data(folder / "frame.pgm", noisy_frame());
  const std::string convert = fmt::format("ffmpeg -nostdin -v error -i '{}' {} '{}'", folder / "frame.pgm",
                                          format == "png" ? "-pred mixed" : "", source);
  if (std::system(convert.c_str()) != 0) return state.SkipWithError("ffmpeg failed");
  const std::vector<std::string> arguments{"sobel", "--in", "src=" + source, "--out",
                                           "dst=" + folder / ("dst." + format)};
  const char* baseline = std::getenv("VCOP_BASELINE");
  double own_total = 0;
  double baseline_total = 0;
  for ([[maybe_unused]] const auto turn : state) {
    const std::optional own = run_vcop(arguments);
    const std::optional other = baseline != nullptr ? run_vcop(arguments, baseline) : 0.0;
    if (!own || !other) return state.SkipWithError(own ? "VCOP_BASELINE failed" : "vcop failed");
    state.SetIterationTime(*own);
    own_total += *own;
    baseline_total += *other;
  }
  if (baseline == nullptr) return;
  state.SetLabel(fmt::format("{:.2f} of the baseline's {:.4g} ms", own_total / baseline_total,
                             baseline_total * 1e3 / static_cast<double>(state.iterations())));
}

void sobel_on_a_clip(benchmark::State& state) {
  constexpr int items = 100;
  const test_support::ScratchFolder folder;
  {
    const io::Array luma = full_frame(false);
    const std::string chroma(luma.size() / 2, '\x80');
    std::ofstream clip(folder / "clip.y4m", std::ios::binary);
    clip << "YUV4MPEG2 W1920 H1080 F30:1 C420jpeg\n";
    for (int item = 0; item < items; ++item) clip << "FRAME\n" << base::as_text(luma.bytes()) << chroma;
  }
  const auto start = std::chrono::steady_clock::now();
  for ([[maybe_unused]] const auto turn : state) {
    if (!run_vcop({bundled("frames/sobel.vasm"), "--in", "src=" + folder / "clip.y4m", "--out", "dst=-"})) {
      return state.SkipWithError("vcop failed");
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  state.counters[divisor_counter] = items;
  state.SetLabel(
      fmt::format("{:.0f} items a second", items * static_cast<double>(state.iterations()) / taken.count()));
}

BENCHMARK(sobel_on_a_clip)
    ->Name("An item of a 1080p Y4M clip through sobel.vasm, read and written")
    ->UseRealTime();
BENCHMARK_CAPTURE(sobel_between_files, pgm, "pgm")
    ->Name("CPU time of the process for sobel.vasm at 1080p, PGM to PGM")
    ->UseManualTime();
BENCHMARK_CAPTURE(sobel_between_files, png, "png")->Name("The same, PNG to PNG")->UseManualTime();
BENCHMARK(small_kernel)->Name("`vcop run` of basics/lookup.vasm, the whole process")->UseRealTime();
BENCHMARK_CAPTURE(sobel_host_seconds, flat, {})
    ->Name("`host_seconds` of sobel.vasm at 1080p, in a new process")
    ->UseManualTime();
BENCHMARK_CAPTURE(sobel_host_seconds, dram, {"--dram", "ddr3-1066"})
    ->Name("The same with `--dram ddr3-1066`")
    ->UseManualTime();

}  // namespace
}  // namespace vcop::bench
