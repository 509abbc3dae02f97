#include "emu/sequencer.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include "driver/load.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/rng.hpp"

namespace vcop::emu {
namespace {

TEST(PagedBytes, CopiesAreIndependent) {
  constexpr std::int64_t edge = PagedBytes::page_bytes;
  for (const PagedBytes& original : {PagedBytes(edge + 2), PagedBytes(std::vector<std::uint8_t>(edge + 2))}) {
    PagedBytes copy = original;
    copy.write(edge - 1, std::array<std::uint8_t, 2>{7, 8});
    std::array<std::uint8_t, 4> seen{};
    copy.read(edge - 2, seen);
    EXPECT_EQ(seen, (std::array<std::uint8_t, 4>{0, 7, 8, 0}));
    EXPECT_TRUE(original == PagedBytes(edge + 2));
    EXPECT_FALSE(original == copy);
  }
}

TEST(PagedBytes, MovesRowsAcrossTheEdgesOfPages) {
  constexpr std::int64_t edge = PagedBytes::page_bytes;
  PagedBytes bytes(3 * edge);
  const std::array<std::uint8_t, 6> rows{1, 2, 3, 4, 5, 6};
  bytes.write(edge + 2, rows.data(), {.length = 2, .count = 3, .frame_stride = -3, .host_stride = 2});
  std::array<std::uint8_t, 16> seen{};
  seen.fill(9);
  bytes.read(edge - 4, seen.data(), {.length = 8, .count = 2, .frame_stride = edge + 4, .host_stride = 8});
  EXPECT_EQ(seen, (std::array<std::uint8_t, 16>{5, 6, 0, 3, 4, 0, 1, 2}));
}

TEST(ByteSet, AgreesWithABitForEachByte) {
  test_support::Rng rng(1);
  ByteSet set;
  std::vector<char> plain(140'000);
  for (int n = 0; n < 300; ++n) {
    // Near the edges of pages.
    const int offset = 32'768 * rng.between(1, 3) + rng.between(-900, 900);
    const int length = rng.between(1, rng.percent(20) ? 300 : 20);
    const auto held = std::count(&plain[offset], &plain[offset + length], 1);
    ASSERT_EQ(set.intersects(1, offset, length), held > 0);
    ASSERT_EQ(set.contains(1, offset, length), held == length);
    ASSERT_FALSE(set.intersects(0, offset, length));
    const ByteSet before = set;
    set.insert(1, offset, length);
    std::fill_n(&plain[offset], length, 1);
    ASSERT_EQ(before.contains(1, offset, length), held == length);
  }
}

TEST(ByteSet, CostsNoMoreFarIntoAFrame) {
  ByteSet near;
  ByteSet far;
  near.insert(0, 0, 64);
  far.insert(0, 1 << 29, 64);
  EXPECT_EQ(far.bytes_apart_from({}), near.bytes_apart_from({}));
}

TEST(Sequencer, LeavesATilesBufferUnsetIfItsFetchFaults) {
  const auto program = driver::load({.path = "a.vasm", .text = R"(
    .frame f, u8, [20, 9] = 7
    .buffer before, u8, [8], IBUFL
    .buffer tile, u8, [4, 8], IBUFL
    .buffer after, u8, [8], IBUFL
    .tiles y: 5
      FETCH f[4 * y, 0], tile
      VLOOP COMP
        VAGEN A0
        VLDBU_NPT tile[A0], V0
        VSTBU_NPT_ALWS V0, before[A0]
        VSTBU_NPT_ALWS V0, after[A0]
    .endtiles)"})
                           .program;
  ASSERT_TRUE(program);
  for (std::uint64_t limit = 1; limit <= 25; ++limit) {
    const auto whole = std::make_unique<Sequencer>(program, Settings{.max_iterations = limit});
    const auto stepped = std::make_unique<Sequencer>(*whole);
    whole->run();
    while (!stepped->stopped()) stepped->step();
    EXPECT_TRUE(whole->machine() == stepped->machine()) << limit;
  }
}

TEST(Sequencer, KeepsATilesMarksForBinsThatLieInItsBuffers) {
  const auto program = driver::load({.path = "a.vasm", .text = R"(
    .buffer src, u8, [8], IBUFL = 0
    .buffer bins, u16, [4], IBUFH, tables: 8
    .tiles t: 2
      VLOOP HIST
        VINITHU_ONCE 1, V4
        VAGEN A0
        VLDBU_NPT src[A0], V2
        VHLDHU_8HIST bins[A1][V2], V0
        VADD V0, V4, V0
        VHSTHU_8HIST V0, bins[A1][V2]
    .endtiles)"})
                           .program;
  ASSERT_TRUE(program);
  const auto run = std::make_unique<Sequencer>(program, Settings{});
  run->run();
  ASSERT_EQ(run->diagnostics().size(), 1U);
  EXPECT_EQ(run->diagnostics()[0].name, "uninit-bins");
}

TEST(Sequencer, SnapshotsShareTheTransfersThatAreWaiting) {
  isa::Program program =
      *driver::load(
           {.path = "a.vasm", .text = ".frame f, u8, [1920000]\n.frame g, u8, [1920000]\nDMA f, g, LEN: 64"})
           .program;
  isa::Dma dma = std::get<isa::Dma>(program.steps[0]);
  for (int n = 1; n < 30'000; ++n) {
    dma.descriptor.source.offset = dma.descriptor.target.offset = 64 * n;
    program.steps.emplace_back(dma);
  }
  const auto run =
      std::make_unique<Sequencer>(std::make_shared<const isa::Program>(std::move(program)), Settings{});
  const auto start = std::make_unique<Sequencer>(*run);
  while (run->position().step < 29'990) run->step();
  const auto snapshot = std::make_unique<Sequencer>(*run);
  run->step();
  EXPECT_GT(run->bytes_apart_from(*start), 5'000'000);
  EXPECT_LT(run->bytes_apart_from(*snapshot), 400'000);
  run->run();
  snapshot->run();
  EXPECT_EQ(snapshot->totals().cycles, run->totals().cycles);
  EXPECT_EQ(snapshot->dma().stats().size(), 30'000U);
}

TEST(Sequencer, KnowsTheRunThatIsAboutToStart) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const auto run =
        std::make_unique<Sequencer>(std::make_shared<const isa::Program>(test_support::random_program(
                                        seed, {.max_iterations = 4, .faults = false, .frames = true})),
                                    Settings{.engine = Engine::Reference});
    for (std::int64_t cycles = 0; !run->stopped();) {
      ASSERT_GE(run->cycles_so_far(), cycles) << "seed " << seed;
      cycles = run->cycles_so_far();
      const bool starts = run->command() != nullptr && !run->core().busy();
      const CommandRun expected = starts ? run->upcoming_run() : run->core().run();
      run->step();
      ASSERT_EQ(run->core().run().parameters, expected.parameters) << "seed " << seed;
    }
  }
}

TEST(Sequencer, BothBufferingModesGiveTheSameFrames) {
  int compared = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const auto program = std::make_shared<const isa::Program>(
        test_support::random_program(seed, {.faults = false, .frames = true}));
    const Settings settings{.engine = Engine::Reference, .fill = {.seed = seed}};
    Settings single = settings;
    single.single_buffer = true;
    const auto ping_pong = std::make_unique<Sequencer>(program, settings);
    const auto in_turn = std::make_unique<Sequencer>(program, single);
    ping_pong->run();
    in_turn->run();
    ASSERT_TRUE(ping_pong->diagnostics() == in_turn->diagnostics()) << "seed " << seed;
    if (base::has_errors(in_turn->diagnostics())) continue;
    ASSERT_TRUE(ping_pong->machine() == in_turn->machine()) << "seed " << seed;
    ASSERT_LE(ping_pong->totals().cycles, in_turn->totals().cycles) << "seed " << seed;
    ++compared;
  }
  EXPECT_GT(compared, 150);
}

}  // namespace
}  // namespace vcop::emu
