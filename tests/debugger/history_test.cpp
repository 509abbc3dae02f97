#include <random>

#include <gtest/gtest.h>
#include <malloc.h>

#include "tests/debugger/rig.hpp"
#include "tests/support/random_program.hpp"

namespace vcop::debugger::testing {
namespace {

constexpr std::uint64_t seeds = 120;
/// Room for only a few snapshots, so that they are thinned all the time.
constexpr HistoryLimits cramped{.spacing = 150, .bytes = 6 * sizeof(State)};

std::unique_ptr<emu::Sequencer> random_start(std::uint64_t seed) {
  const isa::Program program =
      test_support::random_program(seed, {.max_iterations = 24, .frames = seed % 2 == 0});
  return std::make_unique<emu::Sequencer>(
      std::make_shared<const isa::Program>(program),
      emu::Settings{.engine = emu::Engine::Reference, .check = seed % 3 == 0});
}

bool same_state(const State& a, const State& b) {
  const emu::Sequencer& x = a.sequencer();
  const emu::Sequencer& y = b.sequencer();
  return a.time() == b.time() && x.position() == y.position() && x.machine() == y.machine() &&
         a.run() == b.run() && x.core().timer() == y.core().timer() && x.diagnostics() == y.diagnostics() &&
         StateView(a).cycles() == StateView(b).cycles();
}

/// Warnings stop it on the way.
void step_to_end(Session& session, std::int64_t stride) {
  do {
    session.step(stride);
  } while (session.stop().reason != StopReason::End && session.stop().reason != StopReason::Fault);
}

TEST(History, SteppingToTheEndEqualsRunning) {
  int faults = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const auto run = random_start(seed);
    Session session(*run, cramped);
    run->run();
    step_to_end(session, 1);

    base::Diagnostics reported = session.warnings();
    if (session.stop().reason == StopReason::Fault) {
      ++faults;
      reported.push_back(session.stop().diagnostics.back());
    } else {
      EXPECT_EQ(session.view().cycles(), run->totals().cycles) << "seed " << seed;
      EXPECT_TRUE(session.state().machine() == run->machine()) << "seed " << seed;
    }
    EXPECT_TRUE(session.state().machine().vectors == run->machine().vectors) << "seed " << seed;
    EXPECT_TRUE(reported == run->diagnostics()) << "seed " << seed;
  }
  EXPECT_GT(faults, 0);
}

/// The past is held against a plain run that takes no snapshots.
TEST(History, BackAndForwardRestoreTheState) {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    std::mt19937_64 dice(seed);
    const auto start = random_start(seed);
    Session session(*start, cramped);
    session.step(1 + dice() % 20);
    const Time edited_at = session.state().time();
    const Edit edit{{Lvalue::Kind::Vector, static_cast<int>(dice() % 16), {}, 0, 8},
                    {static_cast<int>(dice() % 9)}};
    session.set(edit);
    step_to_end(session, 1000);

    for (int round = 0; round < 3 && session.state().time() > 0; ++round) {
      const auto before = std::make_unique<State>(session.state());
      const auto count = static_cast<std::int64_t>(1 + dice() % before->time());
      session.step(-count);
      const auto plain = std::make_unique<State>(*start);
      for (;; plain->step()) {
        if (plain->time() == edited_at) edit.apply(*plain);
        if (plain->time() == before->time() - count) break;
      }
      ASSERT_TRUE(same_state(session.state(), *plain)) << "seed " << seed;
      session.step(count);
      ASSERT_TRUE(same_state(session.state(), *before)) << "seed " << seed;
      session.step(-1 - count / 2);
    }
  }
}

/// Each waiting transfer is state, which a snapshot must either share or count.
TEST(History, StaysWithinItsLimitWithTransfersWaiting) {
  const Rig rig(R"(.frame from, u8, [3000]
.frame to, u8, [3000]
.rept 3000, k
  DMA from + k, to + k, LEN: 1
.endr
WAIT DMA)");
  const HistoryLimits limits{.spacing = 600, .bytes = 5'000'000};
  const auto heap = [] { return static_cast<std::int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const Target target = rig.load();
  const std::int64_t before = heap();
  Session session(*target.start, limits);
  session.resume();
  EXPECT_EQ(session.stop().reason, StopReason::End);
  EXPECT_LE(heap() - before, limits.bytes * 3 / 2);
}

/// Each tile dirties another page, and each pass all of them again.
TEST(History, StaysWithinItsLimit) {
  const Rig rig(R"(.frame big, u8, [8, 65536]
.buffer row, u8, [1, 8], IBUFL
.tiles pass: 40, y: 8
VLOOP COMP
  VINITH_ONCE pass, V0
  VAGEN A0
  VSTBU_NPT_ALWS V0, row[A0]
  DRAIN row, big[y, 0]
.endtiles)");
  const HistoryLimits limits{.spacing = 600, .bytes = 5'000'000};
  Session session(*rig.load().start, limits);
  session.resume();
  EXPECT_LE(session.history().bytes(), limits.bytes);
  EXPECT_GT(session.history().bytes(), limits.bytes / 2);
  session.step(-4 * 8 * 30);
  EXPECT_EQ(session.state().machine().element(session.program(), isa::BufferId{0}, 7 * 65536), 9);
  EXPECT_LE(session.history().bytes(), limits.bytes);
}

}  // namespace
}  // namespace vcop::debugger::testing
