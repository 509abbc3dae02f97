#include "emu/sequencer.hpp"

#include <gtest/gtest.h>

#include "tests/support/random_program.hpp"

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
