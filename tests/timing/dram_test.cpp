// The DRAM model, against the shares of the peak that DRAMsim3 gives for its device, and against times worked
// out from the device's rules.

#include "emu/ddr/dram.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "emu/ddr/placement.hpp"
#include "tests/timing/runs.hpp"

namespace vcop::emu {
namespace {

constexpr const DramDevice& ddr3 = dram_devices[0];
constexpr std::int32_t next_bank = 4096;
constexpr std::int32_t next_row = 8 * next_bank;
constexpr std::int32_t megabyte = 1 << 20;

/// All of these are aligned to bursts.
DdrRows aligned_rows(std::int64_t address, std::int32_t length, std::int32_t count = 1,
                     std::int32_t pitch = 0) {
  return {address, std::int64_t{count} * length / 32, length, {count, 1}, {pitch, 0}};
}
Traffic reading(const DdrRows& rows) { return {rows, {}}; }
Traffic writing(const DdrRows& rows) { return {DdrRows{}, rows}; }
Traffic reader_at(std::int64_t address) { return reading(aligned_rows(address, megabyte / 2)); }
Traffic writer_at(std::int64_t address) { return writing(aligned_rows(address, megabyte / 2)); }

/// One whose cycles are the device's clocks.
Dram new_dram(int channels = 1) { return {ddr3, channels, ddr3.clock_mhz}; }

/// Starts the descriptors together, with requests always waiting, and returns the end of each.
std::vector<std::int64_t> ends_of(Dram& dram, const std::vector<Traffic>& descriptors,
                                  std::int64_t ready = 0) {
  for (int n = 0; n < std::ssize(descriptors); ++n) dram.start(n, ready, 0, descriptors[n]);
  std::vector<std::int64_t> ends(descriptors.size());
  while (const auto completion = dram.finish_next()) ends[completion->channel] = completion->end;
  return ends;
}

std::int64_t end_of(const Traffic& descriptor, int channels = 1) {
  Dram dram = new_dram(channels);
  return ends_of(dram, {descriptor})[0];
}

struct AccessPattern {
  std::string name;
  std::vector<Traffic> streams;
  double share;
  double tolerance;
};

class DramShare : public testing::TestWithParam<AccessPattern> {};

TEST_P(DramShare, AgreesWithDramsim3) {
  const AccessPattern& pattern = GetParam();
  Dram dram = new_dram();
  const std::int64_t end = std::ranges::max(ends_of(dram, pattern.streams));
  std::int64_t data = 0;
  for (const Traffic& stream : pattern.streams) data += 4 * (stream[0].bursts + stream[1].bursts);
  EXPECT_NEAR(static_cast<double>(data) / static_cast<double>(end), pattern.share,
              pattern.share * pattern.tolerance);
  EXPECT_EQ(dram.time().data, data);
  EXPECT_NEAR(dram.time().busy(), end, ddr3.cl) << "only the first latency is idle";
}

std::vector<Traffic> four_readers(std::int64_t apart) {
  return {reader_at(0), reader_at(apart), reader_at(2 * apart), reader_at(3 * apart)};
}

INSTANTIATE_TEST_SUITE_P(
    Table, DramShare,
    testing::Values(
        AccessPattern{"Reading", {reader_at(0)}, 0.96, 0.05},
        AccessPattern{"Writing", {writer_at(0)}, 0.96, 0.05},
        AccessPattern{"RowsOfAnImage", {reading(aligned_rows(0, 256, 2000, 1920))}, 0.96, 0.1},
        AccessPattern{"ABurstInEachBank", {reading(aligned_rows(0, 32, 4000, next_bank))}, 0.57, 0.1},
        AccessPattern{"ABurstInEachRowOfOneBank", {reading(aligned_rows(0, 32, 4000, next_row))}, 0.14, 0.1},
        AccessPattern{"ReaderAndWriterInOneBank", {reader_at(0), writer_at(megabyte)}, 0.85, 0.2},
        AccessPattern{"ReaderAndWriterApart", {reader_at(0), writer_at(megabyte + 4 * next_bank)}, 0.92, 0.2},
        AccessPattern{"FourReadersInOneBank", four_readers(megabyte), 0.55, 0.2},
        AccessPattern{"FourReadersApart", four_readers(megabyte + 2 * next_bank), 0.96, 0.2}),
    [](const testing::TestParamInfo<AccessPattern>& each) { return each.param.name; });

TEST(Dram, OpensARowAndWaitsOutTheLatency) {
  EXPECT_EQ(end_of(reading(aligned_rows(0, 32))), 7 + 7 + 4);
  EXPECT_EQ(end_of(writing(aligned_rows(0, 32))), 7 + 6 + 4);
  EXPECT_EQ(end_of(reading(aligned_rows(0, 1024))), 7 + 7 + 32 * 4);
}

TEST(Dram, KeepsTheRulesForOpeningAndClosingRows) {
  constexpr int last_read = 7 + 7 + 4;
  EXPECT_EQ(end_of(reading(aligned_rows(0, 32, 2, next_row))), 20 + 7 + last_read) << "tRAS, tRP";
  EXPECT_EQ(end_of(reading(aligned_rows(0, 128, 2, next_row))), 7 + 12 + 4 + 7 + 12 + last_read) << "tRTP";
  EXPECT_EQ(end_of(writing(aligned_rows(0, 32, 2, next_row))), 17 + 8 + 7 + 17) << "tWR";
  EXPECT_EQ(end_of(reading(aligned_rows(0, 32, 4, next_bank))), 3 * 6 + last_read) << "tRRD";
  EXPECT_EQ(end_of(reading(aligned_rows(0, 32, 5, next_bank))), 27 + last_read) << "tFAW";
}

TEST(Dram, TurnsBetweenWritesAndReads) {
  Dram dram = new_dram();
  EXPECT_EQ(ends_of(dram, {writing(aligned_rows(0, 32))})[0], 17);
  EXPECT_EQ(ends_of(dram, {reading(aligned_rows(0, 32))})[0], 17 + 4 + 7 + 4)
      << "tWTR, and the row is still open";
  EXPECT_EQ(ends_of(dram, {writing(aligned_rows(0, 32))})[0], 32 + 2 + 4);
}

TEST(Dram, ServesHitsFirstButLooksOnlyEightBurstsAhead) {
  const auto alternating = [](std::int32_t length) {
    return DdrRows{0, 4 * length / 32, length, {2, 2}, {next_row, length}};
  };
  EXPECT_EQ(end_of(reading(alternating(32))), 20 + 7 + 7 + 7 + 2 * 4) << "each row opens once";
  // The write buffer holds all four requests, but the third is the ninth burst until the first has gone.
  EXPECT_EQ(end_of(writing(alternating(128))), 7 + 6 + 32 + 8 + 7 + 7 + 6 + 32);
  EXPECT_EQ(end_of(writing(DdrRows{0, 24, 128, {3, 2}, {next_row, 128}})), 6 * (7 + 6 + 16) + 5 * (8 + 7));
}

TEST(Dram, RefreshesOnTimeAfterAnIdleSpell) {
  Dram dram = new_dram();
  constexpr std::int64_t due = std::int64_t{4160} * 1'000'000'000;
  EXPECT_EQ(ends_of(dram, {reading(aligned_rows(0, 32))}, due)[0], due + 139 + 18);
  EXPECT_EQ(dram.time().refresh, 139);
  EXPECT_EQ(ends_of(dram, {reading(aligned_rows(0, 32))}, due + 4160 + 500)[0], due + 4160 + 500 + 18)
      << "that refresh is over, and has closed the row";
}

TEST(Dram, DoesNotHoldAShortDescriptorBehindALongOne) {
  Dram dram = new_dram();
  EXPECT_LT(ends_of(dram, {reader_at(0), writing(aligned_rows(megabyte, 256))})[1], 300);
  dram = new_dram();
  EXPECT_LT(ends_of(dram, {writer_at(0), reading(aligned_rows(megabyte, 256))})[1], 300);
}

TEST(Dram, InterleavesTwoChannelsEvery128Bytes) {
  EXPECT_EQ(end_of(reading(aligned_rows(0, 1024)), 2), 7 + 7 + 16 * 4);
  EXPECT_EQ(end_of(reading(aligned_rows(0, 128, 8, 256)), 2), 7 + 7 + 32 * 4) << "all in one channel";
}

TEST(Dram, GoesNoFasterThanTheDmaChannel) {
  Dram dram = new_dram();
  dram.start(0, 50, 1000, reading(aligned_rows(0, 1024)));
  EXPECT_EQ(dram.finish_next()->end, 1050);
}

TEST(Dram, PlacesFramesInOrderAndAroundThoseThatArePlaced) {
  const auto program = test_support::assembled(
      ".frame a, u8, [4097]\n.buffer local, u8, [8], WBUF\n.frame b, u8, [8]\n.frame c, u8, [8192]\n"
      ".frame d, u8, [100], at: 0x4020\n.frame e, u8, [8], at: 0x80000000\n.frame f, u8, [8]\n");
  EXPECT_EQ(frame_addresses(*program),
            (std::vector<std::int64_t>{0, 0, 0x2000, 0x5000, 0x4020, 0x80000000, 0x80001000}));
}

TEST(Dram, ServesEveryBurstOfARandomProgram) {
  for (std::uint64_t seed = 0; seed < test_support::seed_count(20); ++seed) {
    const auto program = test_support::drawn(seed, {.faults = false, .frames = true});
    Settings settings{.dma = {.clock_mhz = ddr3.clock_mhz, .dram = &ddr3}};
    const auto run = test_support::ran(program, settings);
    std::int64_t bytes = 0;
    for (const TransferStats& stats : run->transfer_stats()) bytes += stats.burst_bytes;
    ASSERT_EQ(run->totals().ddr.data, bytes / 8) << "seed " << seed;
    ASSERT_LE(run->totals().ddr.busy(), run->totals().dma) << "seed " << seed;

    // A snapshot that is taken halfway ends as the run does, and does not disturb the original.
    settings.dma.dram_channels = 2;
    const std::int64_t cycles = test_support::ran(program, settings)->totals().cycles;
    Sequencer original(program, settings);
    while (original.progress() < 0.5) original.advance();
    Sequencer snapshot = original;
    for (Sequencer* each : {&snapshot, &original}) {
      each->run();
      ASSERT_EQ(each->totals().cycles, cycles) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace vcop::emu
