// Several cores, held against a plain model of who touches which byte, and against themselves on other
// numbers of host threads.

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "driver/run.hpp"
#include "driver/stream.hpp"
#include "isa/legality.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/rng.hpp"

namespace vcop::emu {
namespace {

using test_support::Rng;

std::shared_ptr<const isa::Program> for_cores(const std::string& source, int cores) {
  const driver::Loaded loaded = driver::load({.path = "cores.vasm", .text = source, .cores = cores});
  if (!loaded.program) throw std::runtime_error(loaded.diagnostics[0].message + "\nin:\n" + source);
  return loaded.program;
}

Sequencer finished(const std::shared_ptr<const isa::Program>& program, const Settings& settings) {
  Sequencer run(program, settings);
  run.run();
  return run;
}

void expect_same_run(const Sequencer& a, const Sequencer& b) {
  EXPECT_TRUE(a.diagnostics() == b.diagnostics());
  EXPECT_EQ(a.totals().cycles, b.totals().cycles);
  EXPECT_EQ(a.ddr_bytes(), b.ddr_bytes());
  ASSERT_EQ(a.eves().size(), b.eves().size());
  for (std::size_t core = 0; core < a.eves().size(); ++core) {
    EXPECT_TRUE(a.eves()[core].machine() == b.eves()[core].machine()) << "core " << core;
    EXPECT_EQ(a.eves()[core].totals().vcop, b.eves()[core].totals().vcop) << "core " << core;
  }
}

/// A random program that moves rows of 8 bytes between three frames, and adds an element to each.
class Shuffle {
 public:
  static constexpr int frame_bytes = 160;
  using Frames = std::array<std::vector<std::uint8_t>, 3>;

  explicit Shuffle(Rng rng) {
    for (int n = rng.between(1, 5); n > 0; --n) {
      const int from = rng.below(3);
      passes_.push_back({.kind = rng.pick({Kind::Split, Kind::Split, Kind::OnOneCore, Kind::ByCore}),
                         .rows = rng.between(0, 9),
                         .from = from,
                         .to = (from + rng.between(1, 2)) % 3,
                         .source = rng.below(80),
                         .target = rng.below(80),
                         .stride = rng.percent(88) ? 8 : 7,
                         .addend = rng.below(frame_bytes),
                         .core = rng.below(isa::max_cores),
                         .then_waits = rng.percent(55)});
    }
  }

  std::string source() const {
    std::string text = ".buffer row, u8, [8], IBUFL\n";
    for (int f = 0; f < 3; ++f)
      text += fmt::format(".frame f{0}, u8, [{1}] = each(k: k + 30 * {0})\n", f, frame_bytes);
    for (const Pass& pass : passes_) {
      const std::string move = fmt::format(R"(FETCH f{0}[{1} + 8 * {2}], row
VLOOP COMP
  VINITHU_ONCE f{0}[{3}], V2
  VAGEN A0
  VLDBU_NPT row[A0], V0
  VADD V0, V2, V0
  VSTBU_NPT_ALWS V0, row[A0]
DRAIN row, f{4}[{5} + {6} * {2}]
)",
                                           pass.from, pass.source, pass.kind == Kind::ByCore ? "CORE" : "t",
                                           pass.addend, pass.to, pass.target, pass.stride);
      switch (pass.kind) {
        case Kind::Split: text += fmt::format(".tiles t: {}, SPLIT\n{}.endtiles\n", pass.rows, move); break;
        case Kind::OnOneCore:
          text += fmt::format(".core {} % CORES\n.tiles t: {}\n{}.endtiles\n.endcore\n", pass.core, pass.rows,
                              move);
          break;
        case Kind::ByCore: text += move; break;
      }
      if (pass.then_waits) text += "WAIT CORES\n";
    }
    return text;
  }

  /// None if the cores race.
  std::optional<Frames> result(int cores) const {
    Frames frames;
    for (int f = 0; f < 3; ++f) {
      for (int k = 0; k < frame_bytes; ++k) frames[f].push_back(static_cast<std::uint8_t>(k + 30 * f));
    }
    // For each byte, a bit for each core that has touched it since the last wait.
    std::array<std::array<unsigned, frame_bytes>, 3> touched{};
    std::array<std::array<bool, frame_bytes>, 3> written{};
    bool races = false;
    const auto byte = [&](int core, int f, int at, bool writes) -> std::uint8_t& {
      touched[f][at] |= 1U << core;
      written[f][at] = written[f][at] || writes;
      races = races || (written[f][at] && touched[f][at] != 1U << core);
      return frames[f][at];
    };
    for (const Pass& pass : passes_) {
      const std::vector<int> owners = owners_of_rows(pass, cores);
      for (int row = 0; row < std::ssize(owners); ++row) {
        for (int k = 0; k < 8; ++k) {
          const int sum = byte(owners[row], pass.from, pass.source + 8 * row + k, false) +
                          byte(owners[row], pass.from, pass.addend, false);
          byte(owners[row], pass.to, pass.target + pass.stride * row + k, true) =
              static_cast<std::uint8_t>(sum);
        }
      }
      if (pass.then_waits || pass.kind == Kind::Split) {
        touched = {};
        written = {};
      }
    }
    return races ? std::nullopt : std::optional(frames);
  }

 private:
  enum class Kind : std::uint8_t { Split, OnOneCore, ByCore };
  struct Pass {
    Kind kind;
    int rows, from, to, source, target, stride, addend, core;
    bool then_waits;
  };

  static std::vector<int> owners_of_rows(const Pass& pass, int cores) {
    if (pass.kind == Kind::OnOneCore) return std::vector(pass.rows, pass.core % cores);
    // Deal them round like cards, and then give each core its share in one run.
    std::vector<int> owners(pass.kind == Kind::Split ? pass.rows : cores);
    for (int row = 0; row < std::ssize(owners); ++row) owners[row] = row % cores;
    std::ranges::sort(owners);
    return owners;
  }

  std::vector<Pass> passes_;
};

TEST(Cores, RaceOrAgreeWithAPlainModelOnAnyThreads) {
  int races = 0;
  int agreements = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Shuffle shuffle{Rng(seed)};
    for (int cores = 1; cores <= isa::max_cores; ++cores) {
      SCOPED_TRACE(fmt::format("seed {} on {} cores:\n{}", seed, cores, shuffle.source()));
      const auto program = for_cores(shuffle.source(), cores);
      const Sequencer run = finished(program, {.engine = Engine::Reference, .threads = 1});
      expect_same_run(run, finished(program, {.engine = seed % 4 == 0 ? Engine::Auto : Engine::Reference,
                                              .threads = 2 + seed % 3}));
      // Threads may also take over in the middle of a turn.
      Sequencer late(program, {.engine = Engine::Reference, .threads = 4});
      for (std::uint64_t steps = 0; steps < 3 * seed; ++steps) late.step();
      late.run();
      expect_same_run(run, late);
      const std::optional<Shuffle::Frames> expected = shuffle.result(cores);
      ASSERT_EQ(run.diagnostics().size(), expected ? 0U : 1U);
      if (!expected) {
        EXPECT_EQ(run.diagnostics()[0].name, "dma-race");
        ++races;
        continue;
      }
      agreements += cores > 1 ? 1 : 0;
      for (int f = 0; f < 3; ++f) {
        EXPECT_EQ(run.machine().contents(*program, *program->find_buffer(fmt::format("f{}", f))),
                  (*expected)[f]);
      }
    }
  }
  EXPECT_GT(races, 20);
  EXPECT_GT(agreements, 40);
}

/// Splits the blocks of a program, and gives some of its other steps to one core.
isa::Program shared_out(isa::Program program, Rng& rng) {
  program.cores = rng.between(2, isa::max_cores);
  std::vector<isa::Step> steps;
  for (isa::Step& step : program.steps) {
    if (auto* block = std::get_if<isa::TileBlock>(&step)) block->split = true;
    const bool moves = std::holds_alternative<isa::Transfer>(step) || std::holds_alternative<isa::Dma>(step);
    if (moves) steps.emplace_back(isa::SelectCores{rng.below(program.cores)});
    steps.push_back(std::move(step));
    if (moves) steps.emplace_back(isa::SelectCores{});
    if (moves && rng.percent(40)) steps.emplace_back(isa::Wait{isa::Wait::Unit::Cores});
  }
  program.steps = std::move(steps);
  return program;
}

TEST(Cores, WarnAndFaultAlikeOnAnyThreads) {
  int warnings = 0;
  int faults = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    const auto program = std::make_shared<const isa::Program>(
        shared_out(test_support::random_program(seed, {.max_iterations = 12, .frames = true}), rng));
    ASSERT_FALSE(base::has_errors(isa::check(*program)));
    const Sequencer run = finished(program, {.engine = Engine::Reference, .check = true, .threads = 1});
    expect_same_run(run, finished(program, {.engine = Engine::Reference, .check = true, .threads = 4}));
    warnings += run.diagnostics().size() > 1 ? 1 : 0;
    faults += base::has_errors(run.diagnostics()) ? 1 : 0;
  }
  EXPECT_GT(warnings, 5);
  EXPECT_GT(faults, 2);
}

const std::string running_sums = R"(
.frame  src, u8, [7, 8] = each(k: k / 8 + 1)
.frame  parts, u8, [CORES, 8]
.frame  items, u8, [8], state = 0
.buffer row, u8, [8], IBUFL
.buffer sums, u8, [8], WBUF, state = 0
.tiles y: 7, SPLIT
  FETCH src[y, 0], row
  VLOOP COMP
    VAGEN A0
    VLDBU_NPT row[A0], V0
    VLDBU_NPT sums[A0], V2
    VADD V0, V2, V2
    VSTBU_NPT_ALWS V2, sums[A0]
.endtiles
DRAIN sums, parts[CORE, 0]
.core 2
  FETCH items, row
  VLOOP COMP
    VINITH_ONCE 1, V2
    VAGEN A0
    VLDBU_NPT row[A0], V0
    VADD V0, V2, V0
    VSTBU_NPT_ALWS V0, row[A0]
  DRAIN row, items
.endcore
)";

/// The first element of each row of 8.
std::vector<std::int64_t> first_column(const io::Array& array) {
  std::vector<std::int64_t> column;
  for (std::size_t at = 0; at < array.size(); at += 8) column.push_back(array.get(at));
  return column;
}

TEST(Cores, ProbeEachTileOnItsOwnCoreAndKeepTheirOwnState) {
  using Column = std::vector<std::int64_t>;
  for (const std::size_t threads : {1, 3}) {
    driver::Run first(for_cores(running_sums, 3), {}, {.threads = threads});
    first.ask_for({"probe.sums"});
    const driver::Stream stream(first);
    first.execute();
    EXPECT_EQ(first_column(first.read("probe.sums")), (Column{1, 3, 6, 4, 9, 6, 13}));
    EXPECT_EQ(first_column(first.read("sums")), Column{6});

    driver::Run second = stream.after(first, {});
    second.execute();
    EXPECT_EQ(first_column(second.read("parts")), (Column{12, 18, 26}));
    EXPECT_EQ(first_column(second.read("items")), Column{2});
  }
}

TEST(Cores, WarnOnceAndNameTheFirstToRaiseIt) {
  const auto program = for_cores(R"(.frame dst, u8, [4]
.buffer unset, u8, [1], IBUFL
.tiles t: 4, SPLIT
  DRAIN unset, dst[t], SHAPE: [CORE > 0]
.endtiles)",
                                 4);
  for (const std::size_t threads : {1, 4}) {
    const Sequencer run = finished(program, {.check = true, .threads = threads});
    ASSERT_EQ(run.diagnostics().size(), 1U);
    EXPECT_EQ(run.diagnostics()[0].notes[0].message, "on core 1");
  }
}

TEST(Cores, SumTheirAccounts) {
  const Sequencer run = finished(for_cores(running_sums, 3), {});
  EXPECT_EQ(run.command_stats()[0].runs, 7U);
  EXPECT_EQ(run.command_stats()[1].runs, 1U);
  std::vector<std::int64_t> bytes;
  for (const TransferStats& stats : run.transfer_stats()) bytes.push_back(stats.bytes);
  EXPECT_EQ(bytes, (std::vector<std::int64_t>{56, 24, 8, 8}));
}

TEST(Cores, ASnapshotAtAnyStepRunsToTheSameEnd) {
  const auto program = for_cores(running_sums, 3);
  const Settings settings{.engine = Engine::Reference, .threads = 2};
  const isa::BufferId sums = *program->find_buffer("sums");
  Sequencer whole(program, {.engine = Engine::Reference, .threads = 1});
  whole.probes().add(*program, sums);
  whole.run();
  Sequencer run(program, settings);
  run.probes().add(*program, sums);
  for (int steps = 0; !run.stopped(); run.step(), ++steps) {
    Sequencer snapshot = run;
    snapshot.select(steps % 3);
    snapshot.run();
    expect_same_run(snapshot, whole);
    EXPECT_TRUE(snapshot.probes().find(sums)->bytes == whole.probes().find(sums)->bytes);
  }
}

TEST(ByteSet, ListsItsStretches) {
  ByteSet set;
  set.insert(1, 63, 2);
  set.insert(1, 32'760, 72);
  set.insert(0, 5, 1);
  std::vector<std::array<std::int64_t, 3>> found;
  set.for_each_stretch(
      [&](int space, std::int64_t offset, std::int64_t length) { found.push_back({space, offset, length}); });
  EXPECT_EQ(found, (decltype(found){{0, 5, 1}, {1, 63, 2}, {1, 32'760, 8}, {1, 32'768, 64}}));
}

}  // namespace
}  // namespace vcop::emu
