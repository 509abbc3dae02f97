// A profile is a value: it outlives its run, and the profiles of several runs add up.

#include "profile/profile.hpp"

#include <gtest/gtest.h>

#include "tests/timing/runs.hpp"

namespace vcop::profile {
namespace {

Profile profile_of(const std::string& label, int trips) {
  const std::string source = ".buffer a, u8, [64], IBUFL\n.rept 2\nVLOOP COMP\nVNOP\n.endr\n" + label +
                             ": VLOOP COMP, I4: " + std::to_string(trips) + "\nVNOP\n";
  return Profile(*test_support::ran(test_support::assembled(source)));
}

TEST(Profile, AddsUpRunsOfSeveralPrograms) {
  Profile sum;
  std::int64_t cycles = 0;
  for (const char* label : {"first", "second", "first"}) {
    const Profile one = profile_of(label, 100);
    cycles += one.totals.cycles;
    sum += one;
  }
  std::vector<std::pair<std::string, std::uint64_t>> rows;
  std::int64_t in_rows = 0;
  for (const CommandProfile& command : sum.commands) {
    rows.emplace_back(command_name(*command.command), command.iterations);
    in_rows += command.cycles();
  }
  EXPECT_EQ(rows, (decltype(rows){{"line 3", 3}, {"line 3", 3}, {"first", 200}, {"second", 100}}));
  EXPECT_EQ(sum.totals.cycles, cycles);
  EXPECT_EQ(in_rows, cycles);
}

TEST(Profile, NamesATransferThatAMacroSpells) {
  const auto program = test_support::assembled(
      ".frame f, u8, [8] = 1\n.buffer b, u8, [8], IBUFL\n.macro move how\n\\how f[0], b\n.endm\nmove "
      "FETCH\n");
  EXPECT_EQ(Profile(*test_support::ran(program)).transfers.at(0).name, "FETCH at line 4");
}

}  // namespace
}  // namespace vcop::profile
