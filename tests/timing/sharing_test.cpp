// The time of cores that share DDR, against figures worked out from docs/system.md.

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "profile/scaling.hpp"
#include "tests/timing/runs.hpp"

namespace vcop::profile {
namespace {

const std::string shared_frames =
    ".frame src, u8, [64, 1024] = each(k: k % 251)\n.frame dst, u8, [64, 1024], out = 0\n"
    ".buffer row, u8, [1024], IBUFL\n";
const std::string split_copy = ".tiles y: 64, SPLIT\nFETCH src[y, 0], row\nDRAIN row, dst[y, 0]\n.endtiles\n";
const std::string long_command = "VLOOP COMP, I4: 5000\nVNOP\n";

driver::Request request_on(int cores, const std::string& steps) {
  return {.path = "test.vasm", .text = shared_frames + steps, .cores = cores};
}

Profile profile_on(int cores, const std::string& steps, const emu::Settings& settings = {}) {
  const driver::Request request = request_on(cores, steps);
  const emu::Sequencer start(test_support::assembled(request), settings);
  emu::Sequencer run = start;
  run.run();
  EXPECT_FALSE(run.system().log.faulted());
  Profile profile(run);
  profile.cycles_on_one_core = cycles_on_one_core(start, run, request);
  return profile;
}

std::vector<std::int64_t> by_core(const Profile& profile, std::int64_t emu::Totals::* field) {
  std::vector<std::int64_t> values;
  values.reserve(profile.cores.size());
  for (const emu::Totals& core : profile.cores) values.push_back(core.*field);
  return values;
}

using Cycles = std::vector<std::int64_t>;

TEST(Sharing, FlatDdrServesOneDescriptorAtATime) {
  // Two switches, the latency, and 256 cycles of DDR for each core.
  const Profile profile = profile_on(3, "FETCH src[CORE, 0], row\n");
  EXPECT_EQ(profile.totals.cycles, 20 + 100 + 3 * 256 + 20);
  EXPECT_EQ(profile.cycles_on_one_core, 20 + 100 + 256 + 20);
  EXPECT_EQ(by_core(profile, &emu::Totals::lost_to_sharing), (Cycles{0, 256, 512}));
  EXPECT_EQ(by_core(profile, &emu::Totals::waited_for_cores), (Cycles{512, 256, 0}));
  EXPECT_EQ(profile.totals.ddr.data, 3 * 256);
}

TEST(Sharing, DdrGoesByTimeAndNotByTheOrderOfTheCores) {
  // Core 1 has fetched long before core 0 asks.
  const Profile profile = profile_on(2, ".core 0\n" + long_command + ".endcore\nFETCH src[CORE, 0], row\n");
  EXPECT_EQ(profile.totals.cycles, profile.totals.vcop + 396);
  EXPECT_EQ(profile.totals.lost_to_sharing, 0);
  EXPECT_EQ(by_core(profile, &emu::Totals::waited_for_cores), (Cycles{0, profile.totals.vcop}));
}

TEST(Sharing, AWaitHoldsEveryCoreUntilTheLast) {
  const auto on = [](int core) {
    return ".core " + std::to_string(core) + "\n" + long_command + ".endcore\n";
  };
  const Profile together = profile_on(2, on(0) + on(1));
  const Profile in_turn = profile_on(2, on(0) + "WAIT CORES\n" + on(1));
  EXPECT_EQ(together.totals.cycles, together.cores[0].vcop);
  EXPECT_EQ(in_turn.totals.cycles, 2 * together.totals.cycles);
  EXPECT_EQ(scaling_limit(together), ScalingLimit::None);
  EXPECT_EQ(scaling_limit(in_turn), ScalingLimit::Waiting);
}

TEST(Sharing, NamesWhatLimitsTheSpeedUp) {
  EXPECT_EQ(scaling_limit(profile_on(4, split_copy)), ScalingLimit::Ddr);
  EXPECT_EQ(scaling_limit(profile_on(4, long_command + long_command + long_command + split_copy,
                                     {.dma = {.ddr_bytes = 1024}})),
            ScalingLimit::Repeats);
}

TEST(Sharing, ClaimsNoSpeedUpIfOneCoreDoesLess) {
  EXPECT_EQ(profile_on(2, "FETCH src[CORE, 0], row\nDRAIN row, dst[CORE, 0]\n").cycles_on_one_core,
            std::nullopt);
}

TEST(Sharing, TimeDependsNeitherOnThreadsNorOnStepping) {
  const auto program = test_support::assembled(request_on(4, split_copy + split_copy));
  for (const emu::DmaFigures& figures :
       {emu::DmaFigures{}, emu::DmaFigures{.dram = emu::dram_devices.data(), .dram_channels = 2}}) {
    emu::Settings settings{.dma = figures};
    emu::Sequencer stepped(program, settings);
    while (!stepped.stopped()) {
      emu::Sequencer discarded = stepped;
      discarded.step();
      stepped.step();
    }
    for (const int threads : {1, 4}) {
      settings.threads = threads;
      const Profile profile(*test_support::ran(program, settings));
      for (const auto field : {&emu::Totals::cycles, &emu::Totals::dma, &emu::Totals::lost_to_sharing}) {
        EXPECT_EQ(by_core(profile, field), by_core(Profile(stepped), field));
      }
    }
  }
}

}  // namespace
}  // namespace vcop::profile
