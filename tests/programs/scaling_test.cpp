// What the frame programs gain from more cores and more channels, and the table of that in docs/system.md.

#include "profile/scaling.hpp"

#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/words.hpp"
#include "io/input.hpp"
#include "tests/programs/harness.hpp"

namespace vcop::program_tests {
namespace {

/// At 1080p. No channels stand for flat DDR.
emu::Totals totals_on(const std::string& program, int cores, int channels) {
  static const io::Array frame = noise(base::ElementType::U8, {1080, 1920});
  emu::Settings settings;
  if (channels > 0) settings.dma = {.dram = emu::find_dram("ddr3-1066"), .dram_channels = channels};
  return run_program("frames/" + program, {.inputs = {{"src", frame}}, .cores = cores}, settings).totals;
}

TEST(Scaling, MedianGainsFromFourCoresOnTwoChannels) {
  EXPECT_GE(profile::ratio(totals_on("median", 1, 2).cycles, totals_on("median", 4, 2).cycles), 3.2);
}

TEST(Scaling, DdrHoldsGaussianBackOnOneChannel) {
  profile::Profile four;
  four.totals = totals_on("gaussian", 4, 1);
  four.cores.resize(4);
  four.cycles_on_one_core = totals_on("gaussian", 1, 1).cycles;
  EXPECT_LT(profile::ratio(*four.cycles_on_one_core, four.totals.cycles), 3.2);
  EXPECT_EQ(scaling_limit(four), profile::ScalingLimit::Ddr);
}

TEST(Scaling, TheManualsTableIsTrue) {
  std::string rows;
  for (const char* program : {"median", "gaussian", "histogram"}) {
    for (const int channels : {0, 1, 2}) {
      const std::int64_t alone = totals_on(program, 1, channels).cycles;
      rows += fmt::format("| `{}` | {} | {} |", program,
                          channels == 0 ? "flat" : base::counted(channels, "channel"), base::grouped(alone));
      for (const int cores : {2, 3, 4}) {
        rows += fmt::format(" {:.2f} |", profile::ratio(alone, totals_on(program, cores, channels).cycles));
      }
      rows += '\n';
    }
  }
  EXPECT_NE(io::read_text(VCOP_SOURCE_DIR "/docs/system.md", 1 << 20).find(rows), std::string::npos) << rows;
}

}  // namespace
}  // namespace vcop::program_tests
