// The analytic timer and the replay timer give what the access timer gives, to the last count.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "emu/timing/analytic_timer.hpp"
#include "tests/support/rng.hpp"
#include "tests/timing/runs.hpp"

namespace vcop::emu {
namespace {

/// Records each run's taps, as a compiled command would, and compares the timers when the run ends.
class Comparer : public Observer {
 public:
  int forecasts = 0;
  int feeds = 0;
  int mismatches = 0;

  void command_started(const Context& context) override {
    taps_ = taps_of(context.program, context.run);
    replay_.emplace(context.program, context.run);
    masks_.assign(taps_.size(), 0);
    addresses_.assign(taps_.size() * isa::lane_count, 0);
  }

  void accessing(const Context& context, const isa::Statement& /*statement*/, const Access& access) override {
    auto lanes = addresses_.begin();
    for (std::size_t n = 0; n < taps_.size(); ++n) {
      if (taps_[n].statement == context.run.next) {
        masks_[n] = static_cast<isa::LaneMask>(access.enabled);
        for (int k = 0; taps_[n].addresses && k < isa::lane_count; ++k) {
          lanes[k] = access.is_enabled(k) ? static_cast<std::int32_t>(access.addresses[k]) : -1;
        }
      }
      if (taps_[n].addresses) lanes += isa::lane_count;
    }
  }

  void iteration_ended(const Context& /*context*/) override {
    replay_->feed(1, masks_.data(), addresses_.data());
  }

  void command_ended(const Context& context) override {
    const Beats timed = context.timer->pipeline().totals();
    ++(taps_.empty() ? forecasts : feeds);
    if (replay_->finish() != timed) ++mismatches;
    if (taps_.empty() && analytic_.beats(context.program, context.run, context.run.iterations) != timed) {
      ++mismatches;
    }
  }

 private:
  AnalyticTimer analytic_;
  std::optional<ReplayTimer> replay_;
  std::vector<Tap> taps_;
  std::vector<isa::LaneMask> masks_;
  std::vector<std::int32_t> addresses_;
};

/// Long loops of loads and stores that belong to no buffer, so they cross memories and wrap in rings. Each
/// repeat moves the bases, which tries the analytic timer's memory.
std::string wandering_program(std::uint64_t seed) {
  test_support::Rng rng(seed);
  std::array<int, 4> trips{};
  int room = 1500;
  for (int turn = 0; turn < 4; ++turn) {
    int& trip = trips[rng.below(4)];
    if (trip == 0) room /= trip = rng.between(1, std::min(room, rng.pick({3, 12, 40, 300})));
  }
  for (int& trip : trips) trip = std::max(trip, 1);
  std::string source = fmt::format(
      "VCTRL 2, RPT_END\nVLOOP COMP, I1: {}, I2: {}, I3: {}, I4: {}\nVINITH_ALWS I{}, V12\nVINITH_ONCE {}, "
      "V13\n",
      trips[0], trips[1], trips[2], trips[3], rng.between(1, 4), rng.percent(25) ? rng.below(30) : -1);
  const auto stride = [&] { return rng.pick({0, 0, 1, 2, 3, 4, 8, 8, 16, 32, -1, -8, -20}); };
  for (int agen = 0; agen < 3; ++agen) {
    source += fmt::format("VAGEN A{}, I1: {}, I2: {}, I3: {}, I4: {}\n", agen, stride(), stride(), stride(),
                          stride());
  }
  const auto operand = [&](bool in_ring) {
    const int base = in_ring ? 0x150000 + rng.between(900, 1000)
                             : rng.pick({0x44000, 0x52000, 0x53F00, 0x54100}) + rng.below(8);
    return fmt::format("({} + I0 * {})[A{}]", base, rng.pick({0, 1, 4, in_ring ? 8 : 256}), rng.below(3));
  };
  const auto type = [&] { return rng.pick({"B", "H", "W"}); };
  for (int load = rng.below(4); load > 0; --load) {
    const bool in_ring = rng.percent(25);
    const std::string form =
        in_ring ? "B_1PT" : fmt::format("{}_{}", type(), rng.pick({"NPT", "1PT", "DS2", "DINTRLV", "CUST"}));
    source += fmt::format("VLD{} {}, V{}{}\n", form, operand(in_ring), 2 * load,
                          form.ends_with("CUST") ? ", LANES: {3, 9, 4, 4, 5, 6, 7, 8}" : "");
  }
  source += "VCMPEQ V12, V13, V14\nVEXITNZ VLOOP, V14\n";
  for (int store = rng.below(4); store > 0; --store) {
    const bool in_ring = rng.percent(15);
    const std::string form =
        in_ring ? "B_1PT" : fmt::format("{}_{}", type(), rng.pick({"NPT", "SKIP", "OFFST_NP1"}));
    source += fmt::format("VST{}_{} V0, {}\n", form,
                          rng.pick({"ALWS", "ALWS", "LAST_I4", "LAST_I34", "LAST_I234"}), operand(in_ring));
  }
  return source;
}

TEST(Forecast, MatchesTheTimerOnRandomPrograms) {
  int forecasts = 0;
  int feeds = 0;
  for (std::uint64_t seed = 0; seed < test_support::seed_count(600); ++seed) {
    Comparer comparer;
    test_support::ran(
        test_support::drawn(seed, {.max_iterations = seed % 4 == 0 ? 600 : 48, .frames = seed % 5 == 0}), {},
        &comparer);
    ASSERT_EQ(comparer.mismatches, 0) << "seed " << seed;
    forecasts += comparer.forecasts;
    feeds += comparer.feeds;
  }
  EXPECT_GT(forecasts, 500);
  EXPECT_GT(feeds, 100);
}

TEST(Forecast, MatchesTheTimerAcrossMemoriesAndRoundRings) {
  int forecasts = 0;
  for (std::uint64_t seed = 0; seed < test_support::seed_count(300); ++seed) {
    const std::string source = wandering_program(seed);
    Comparer comparer;
    test_support::ran(test_support::assembled(source), {}, &comparer);
    ASSERT_EQ(comparer.mismatches, 0) << source;
    forecasts += comparer.forecasts;
  }
  EXPECT_GT(forecasts, 700);
}

TEST(Forecast, StopsAfterAnyIteration) {
  const auto program = test_support::assembled(R"(
      .buffer src, u8, [4096], IBUFL
      VLOOP COMP, I2: 6, I3: 7, I4: 9
        VAGEN A0, I2: 256, I3: 32, I4: 32
        VLDBU_NPT src[A0], V0
        VSTBU_NPT_LAST_I4 V0, src[A0])");
  const isa::Command& command = *program->commands().front();
  const CommandRun run(command, command.initial_parameters());
  AnalyticTimer analytic;
  ReplayTimer every_beat(*program, run);
  for (std::uint64_t iterations = 1; iterations <= run.parameters.iterations(); ++iterations) {
    every_beat.feed(1, nullptr, nullptr);
    ASSERT_TRUE(analytic.beats(*program, run, iterations) == ReplayTimer(every_beat).finish()) << iterations;
  }
}

TEST(Forecast, SkipsAheadThroughLoopsTooLongToRun) {
  const auto program = test_support::assembled(R"(
      .buffer src, u8, [2, 4096], IBUFL
      VLOOP COMP, I1: 65536, I2: 65536, I3: 1000, I4: 512
        VAGEN A0, I4: 8
        VLDBU_NPT src[A0], V0
        VLDBU_NPT (src + 4096)[A0], V2)");
  const isa::Command& command = *program->commands().front();
  const CommandRun run(command, command.initial_parameters());
  constexpr std::int64_t iterations = std::int64_t{65536} * 65536 * 1000 * 512;
  // Both loads miss once in four.
  EXPECT_EQ(AnalyticTimer().beats(*program, run, iterations).cycles, iterations / 4 * 5);
}

}  // namespace
}  // namespace vcop::emu
