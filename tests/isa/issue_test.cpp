#include "isa/issue.hpp"

#include <gtest/gtest.h>

namespace vcop::isa {
namespace {

Statement op(Opcode opcode, int a, int b, int d) { return {Operation{opcode, {VReg(a), VReg(b), VReg(d)}}}; }

/// One character for each cycle: 1 for an operation, 2 for a pair, and a dot for a stall.
std::string cycles_of(std::vector<Statement> body, VRegSet replaced = 0) {
  Command command{.body = std::move(body)};
  pair_automatically(command);
  std::string text;
  for (const IssueSlot& slot : plan_issue(command, replaced).slots) {
    text += std::string(slot.stalls, '.') + (slot.pair ? '2' : '1');
  }
  return text;
}

TEST(Issue, PairsAndStalls) {
  using enum Opcode;
  EXPECT_EQ(cycles_of({op(Add, 0, 1, 2), op(Add, 0, 1, 3), op(Add, 0, 1, 4)}), "21");
  EXPECT_EQ(cycles_of({op(Add, 0, 1, 2), op(Add, 2, 1, 3)}), "11") << "it reads what the first writes";
  EXPECT_EQ(cycles_of({op(Add, 0, 1, 2), op(Add, 3, 3, 0)}), "2") << "it may write what the first reads";
  EXPECT_EQ(cycles_of({op(Mpy, 0, 1, 2), op(Add, 2, 1, 3)}), "1.1");
  EXPECT_EQ(cycles_of({op(Mpy, 0, 1, 2), op(Mpy, 0, 1, 3), op(Add, 0, 1, 4), op(Add, 2, 3, 5)}), "211")
      << "a pair would make the third wait";
  EXPECT_EQ(cycles_of({op(Madd, 0, 1, 2), op(Msub, 0, 1, 2)}), "11") << "accumulators chain freely";
  EXPECT_EQ(cycles_of({op(Mpy, 0, 1, 2), op(Madd, 0, 1, 2)}), "1.1");
  EXPECT_EQ(cycles_of({op(Mpy, 0, 1, 0)}), ".1") << "it waits for the iteration before";
  EXPECT_EQ(cycles_of({op(Mpy, 0, 1, 0)}, set_of(VReg(0))), "1") << "unless a load replaces the operand";
}

}  // namespace
}  // namespace vcop::isa
