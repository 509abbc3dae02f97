// The scheduler against isa/issue.hpp, which counts cycles, and against a search of every order and pairing.

#include "link/scheduler.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include "isa/issue.hpp"
#include "isa/table.hpp"
#include "tests/support/rng.hpp"

namespace vcop::link {
namespace {

using Operations = std::vector<isa::Operation>;

Operations random_operations(test_support::Rng& rng, int count, int registers) {
  using enum isa::Opcode;
  Operations operations(count);
  for (isa::Operation& operation : operations) {
    operation.opcode = rng.pick({Add, Add, Abs, Mpy, Mpy, Madd, Sad, BitC, Sel, Sort2, MinSetF, Shf16});
    const isa::OperationInfo& row = isa::info(operation.opcode);
    do {
      for (int n = 0; n < row.operand_count(); ++n) operation.operands[n] = isa::VReg(rng.below(registers));
    } while (std::popcount(isa::registers_written(operation)) !=
             std::ranges::count_if(row.roles, isa::writes));
  }
  return operations;
}

bool commute(const isa::Operation& a, const isa::Operation& b) {
  return isa::can_pair(a, b) && isa::can_pair(b, a);
}

int cycles_as_written(const Operations& operations, isa::VRegSet replaced) {
  isa::Command command;
  for (const isa::Operation& operation : operations) command.body.push_back({operation});
  isa::pair_automatically(command);
  return isa::plan_issue(command, replaced).cycles();
}

/// Checks that the schedule is legal and takes the cycles that it claims.
void check_schedule(const Operations& operations, isa::VRegSet replaced, const IssueOrder& found) {
  std::vector<std::size_t> all(operations.size());
  std::iota(all.begin(), all.end(), 0);
  ASSERT_TRUE(std::ranges::is_permutation(found.order, all));
  isa::Command command;
  for (std::size_t n = 0; n < operations.size(); ++n) {
    isa::Operation operation = operations[found.order[n]];
    for (std::size_t k = 0; k < n; ++k) {
      ASSERT_TRUE(found.order[k] < found.order[n] || commute(operations[found.order[k]], operation));
    }
    operation.paired = found.paired[n];
    if (operation.paired) {
      ASSERT_TRUE(n > 0 && !found.paired[n - 1] && isa::can_pair(operations[found.order[n - 1]], operation));
    }
    command.body.push_back({operation});
  }
  EXPECT_EQ(isa::plan_issue(command, replaced).cycles(), found.cycles);
}

int fewest_cycles(const Operations& rest, isa::Command& command, isa::VRegSet replaced) {
  if (rest.empty()) return isa::plan_issue(command, replaced).cycles();
  int fewest = std::numeric_limits<int>::max();
  for (auto next = rest.begin(); next != rest.end(); ++next) {
    if (!std::all_of(rest.begin(), next, [&](const auto& other) { return commute(other, *next); })) continue;
    Operations others(rest.begin(), next);
    others.insert(others.end(), next + 1, rest.end());
    for (const bool paired : {false, true}) {
      if (paired) {
        if (command.body.empty()) continue;
        const auto& before = std::get<isa::Operation>(command.body.back().instruction);
        if (before.paired || !isa::can_pair(before, *next)) continue;
      }
      isa::Operation operation = *next;
      operation.paired = paired;
      command.body.push_back({operation});
      fewest = std::min(fewest, fewest_cycles(others, command, replaced));
      command.body.pop_back();
    }
  }
  return fewest;
}

TEST(Scheduler, EqualsAnExhaustiveSearchOnSmallLoops) {
  for (int seed = 0; seed < 250; ++seed) {
    SCOPED_TRACE(seed);
    test_support::Rng rng(seed);
    const Operations operations = random_operations(rng, rng.between(0, 7), rng.between(3, 9));
    const auto replaced = static_cast<isa::VRegSet>(rng.bits() & rng.bits());
    const IssueOrder found = schedule(operations, replaced);
    check_schedule(operations, replaced, found);
    isa::Command command;
    EXPECT_EQ(found.cycles, fewest_cycles(operations, command, replaced));
  }
}

TEST(Scheduler, KeepsTheOrderAsWrittenUnlessItGains) {
  int gains = 0;
  for (int seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    test_support::Rng rng(seed);
    const Operations operations = random_operations(rng, rng.between(1, isa::max_operations), 16);
    const IssueOrder found = schedule(operations, 0);
    check_schedule(operations, 0, found);
    const int as_written = cycles_as_written(operations, 0);
    EXPECT_LE(found.cycles, as_written);
    EXPECT_EQ(std::ranges::is_sorted(found.order) && found.cycles == as_written, found.cycles == as_written);
    gains += found.cycles < as_written ? 1 : 0;
  }
  EXPECT_GT(gains, 50);
}

isa::Operation binary(isa::Opcode opcode, int a, int b, int d) {
  return {.opcode = opcode, .operands = {isa::VReg(a), isa::VReg(b), isa::VReg(d)}};
}

Operations two_chains() {
  using enum isa::Opcode;
  return {binary(Mpy, 0, 0, 20), binary(Add, 20, 0, 1), binary(Mpy, 2, 2, 21), binary(Add, 21, 2, 3)};
}

TEST(Scheduler, InterleavesChainsOfValuesThatHaveNoRegistersYet) {
  EXPECT_EQ(schedule(two_chains(), 0).cycles, 3);
}

TEST(Scheduler, KeepsOperationsInTheirStretches) {
  const std::vector stretches{0, 0, 1, 1};
  EXPECT_TRUE(std::ranges::is_sorted(schedule(two_chains(), 0, stretches).order));
}

TEST(Scheduler, StaysWithinTheRegisters) {
  const auto one_product_at_a_time = [](OperationSet issued) { return issued != 0b0101; };
  EXPECT_EQ(schedule(two_chains(), 0, {}, one_product_at_a_time).cycles, 5);
}

}  // namespace
}  // namespace vcop::link
