// Runs the benchmarks, with progress on standard error, and prints their tables in Markdown. Of a benchmark's
// repetitions it keeps the fastest, which is the one that the rest of the machine disturbed least.

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <string_view>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "tests/bench/common.hpp"

namespace vcop::bench {
namespace {

struct Figure {
  std::string name;
  double seconds = 0;
  double cycles = 0;
  Mean mean = Mean::None;
  std::string remark;

  double chip_seconds() const { return cycles / chip_hertz; }
};

std::string duration(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.3g} ns", seconds * 1e9);
  return seconds < 1e-3 ? fmt::format("{:.3g} µs", seconds * 1e6) : fmt::format("{:.4g} ms", seconds * 1e3);
}

/// The geometric means of the three ratios, over the rows that bear a mark.
struct Means {
  std::string_view mark;
  std::array<double, 3> products{1, 1, 1};
  int rows = 0;

  void add(const std::array<double, 3>& ratios) {
    for (std::size_t n = 0; n < ratios.size(); ++n) products[n] *= ratios[n];
    ++rows;
  }
  void print() const {
    if (rows == 0) return;
    const auto mean = [&](int n) { return std::pow(products[n], 1.0 / rows); };
    fmt::print("| **Geometric mean of{}** | | | | | **{:.2f}** | **{:.0f}** | **{:.2f}** |\n", mark, mean(0),
               mean(1), mean(2));
  }
};

std::string processor() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "an unknown processor";
}

class Tables : public benchmark::ConsoleReporter {
 public:
  Tables() : ConsoleReporter(OO_None) { SetOutputStream(&std::cerr); }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      failed_ = failed_ || run.error_occurred;
      if (run.run_type == Run::RT_Iteration && !run.error_occurred) keep(run);
    }
    if (runs.front().run_type == Run::RT_Iteration) ConsoleReporter::ReportRuns({runs.front()});
  }

  void print() const {
    const auto& cpu = benchmark::CPUInfo::Get();
    fmt::print("Measured on {} ({} cores at {:.1f} GHz), compiler version {}.\n\n", processor(), cpu.num_cpus,
               cpu.cycles_per_second / 1e9, __VERSION__);
    print_engines();
    fmt::print("\n| Other figures | Time | |\n|---|--:|---|\n");
    for (const auto& [place, figure] : figures_) {
      if (figure.name.ends_with("/jit") || figure.name.ends_with("/reference") ||
          figure.name.ends_with("/plain"))
        continue;
      fmt::print("| {} | {} | {} |\n", figure.name, duration(figure.seconds),
                 figure.cycles == 0
                     ? figure.remark
                     : fmt::format("{:.2f} times the chip", figure.seconds / figure.chip_seconds()));
    }
  }

  bool failed() const { return failed_; }

 private:
  void keep(const Run& run) {
    const auto counter = [&](const char* name, double fallback) {
      const auto found = run.counters.find(name);
      return found != run.counters.end() ? found->second.value : fallback;
    };
    const double time = run.run_name.time_type.empty() ? run.cpu_accumulated_time : run.real_accumulated_time;
    const Figure figure{run.run_name.function_name,
                        time / static_cast<double>(run.iterations) / counter(divisor_counter, 1),
                        counter(cycles_counter, 0),
                        static_cast<Mean>(static_cast<int>(counter(mean_counter, 0))), run.report_label};
    Figure& best =
        figures_.try_emplace({run.family_index, run.per_family_instance_index}, figure).first->second;
    if (figure.seconds < best.seconds) best = figure;
  }

  const Figure* find(const std::string& name) const {
    const auto found =
        std::ranges::find_if(figures_, [&](const auto& entry) { return entry.second.name == name; });
    return found != figures_.end() ? &found->second : nullptr;
  }

  void print_engines() const {
    fmt::print("| Job | JIT | Reference | Plain C++ | Chip | JIT / C++ | Reference / JIT | JIT / chip |\n");
    fmt::print("|---|--:|--:|--:|--:|--:|--:|--:|\n");
    std::map<Mean, Means> means{{Mean::None, {""}}, {Mean::Kernels, {" \\*"}}, {Mean::Frames, {" ‡"}}};
    for (const auto& [place, jit] : figures_) {
      if (!jit.name.ends_with("/jit")) continue;
      const std::string row = jit.name.substr(0, jit.name.rfind('/'));
      const Figure* reference = find(row + "/reference");
      const Figure* plain = find(row + "/plain");
      if (reference == nullptr || plain == nullptr) continue;
      const double chip = jit.chip_seconds();
      const std::array ratios{jit.seconds / plain->seconds, reference->seconds / jit.seconds,
                              jit.seconds / chip};
      fmt::print("| {}{} | {} | {} | {} | {} | {:.2f} | {:.0f} | {:.2f} |\n", row, means[jit.mean].mark,
                 duration(jit.seconds), duration(reference->seconds), duration(plain->seconds),
                 duration(chip), ratios[0], ratios[1], ratios[2]);
      means[jit.mean].add(ratios);
    }
    means[Mean::Kernels].print();
    means[Mean::Frames].print();
  }

  std::map<std::pair<std::int64_t, std::int64_t>, Figure> figures_;  ///< in the order of registration
  bool failed_ = false;
};

}  // namespace
}  // namespace vcop::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  vcop::bench::Tables tables;
  benchmark::RunSpecifiedBenchmarks(&tables);
  tables.print();
  return tables.failed() ? 1 : 0;
}
