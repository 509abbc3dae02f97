// One command, run again and again with the cycle model on. Each run pays for what a tile does: its start,
// the search for its plan and its code, and its timing. The code is compiled only once.

#include "tests/bench/plain/kernels.hpp"

#include <algorithm>

#include <benchmark/benchmark.h>

#include "emu/core.hpp"
#include "tests/bench/common.hpp"

namespace vcop::bench {
namespace {

class Rig {
 public:
  Rig(const std::string& kernel, const emu::Settings& settings)
      : system_(std::make_unique<emu::System>(load("tests/bench/kernels/" + kernel + ".vasm"), settings)),
        core_(*system_->program, settings) {
    for (const char* name : {"src", "aux"}) {
      const std::optional<isa::BufferId> id = program().find_buffer(name);
      if (id && program()[*id].input) system_->machine.supply(program(), *id, pixels(program()[*id].bytes()));
    }
  }

  void run() {
    system_->allowance = system_->settings.max_iterations;
    core_.start(*system_, 0, 0, emu::Tile{}, {});
    while (core_.busy() && !system_->log.faulted()) core_.advance(*system_, {});
  }

  Buffers buffers() const { return {contents("src"), contents("aux"), contents("dst")}; }
  const emu::CommandStats& stats() const { return core_.stats().front(); }

 private:
  const isa::Program& program() const { return *system_->program; }
  std::vector<std::uint8_t> contents(const char* name) const {
    const std::optional<isa::BufferId> id = program().find_buffer(name);
    return id ? system_->machine.contents(program(), *id) : std::vector<std::uint8_t>();
  }

  std::unique_ptr<emu::System> system_;
  emu::Core core_;
};

struct KernelJob {
  const char* title;
  const char* file;
  void (*plain)(Buffers&);
  bool scored = true;
  std::ptrdiff_t junk = 0;  ///< the bytes at the start of `dst` that mean nothing
};

void emulate_kernel(benchmark::State& state, const KernelJob& job, emu::Engine engine) {
  Rig rig(job.file, {.engine = engine});
  Buffers expected = rig.buffers();
  job.plain(expected);
  rig.run();
  const std::vector<std::uint8_t> dst = rig.buffers().dst;
  if (!std::equal(dst.begin() + job.junk, dst.end(), expected.dst.begin() + job.junk)) {
    state.SkipWithError("the kernel and plain C++ disagree");
  } else if (rig.stats().engine != engine || !rig.stats().fallback.empty()) {
    state.SkipWithError(rig.stats().fallback.c_str());
  }
  state.counters[cycles_counter] = static_cast<double>(rig.stats().cycles());
  state.counters[mean_counter] = static_cast<int>(job.scored ? Mean::Kernels : Mean::None);
  for ([[maybe_unused]] const auto turn : state) rig.run();
}

void plain_kernel(benchmark::State& state, const KernelJob& job) {
  Buffers buffers = Rig(job.file, {}).buffers();
  for ([[maybe_unused]] const auto turn : state) job.plain(buffers);
}

void reference_iteration(benchmark::State& state, bool timing) {
  Rig rig("two_adds", {.engine = emu::Engine::Reference, .timing = timing});
  rig.run();
  state.counters[divisor_counter] = static_cast<double>(rig.stats().iterations);
  for ([[maybe_unused]] const auto turn : state) rig.run();
}

const bool kernels_registered = [] {
  for (const KernelJob& job :
       {KernelJob{"saturating add", "saturating_add", saturating_add}, KernelJob{"3 x 3 FIR", "fir", fir},
        KernelJob{"median", "median", median, true, 128}, KernelJob{"8-table lookup", "lookup", lookup},
        KernelJob{"8-way histogram", "histogram", histogram},
        KernelJob{"compaction", "compaction", compaction},
        KernelJob{"40-bit sums", "wide_sums", wide_sums, false}}) {
    const std::string row = job.title;
    benchmark::RegisterBenchmark((row + "/jit").c_str(), emulate_kernel, job, emu::Engine::Jit);
    benchmark::RegisterBenchmark((row + "/reference").c_str(), emulate_kernel, job, emu::Engine::Reference);
    benchmark::RegisterBenchmark((row + "/plain").c_str(), plain_kernel, job);
  }
  benchmark::RegisterBenchmark("Reference engine, an iteration of two loads, two adds and a store",
                               reference_iteration, false);
  benchmark::RegisterBenchmark("The same with the cycle model", reference_iteration, true);
  return true;
}();

}  // namespace
}  // namespace vcop::bench
