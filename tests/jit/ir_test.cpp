// The IR's dump and its verifier. Every routine is verified as it is compiled, so the tests that compare the
// engines show that valid ones pass.

#include <stdexcept>
#include <string>

#include <gtest/gtest.h>

#include "emu/jit/ir/builder.hpp"
#include "emu/jit/ir/dump.hpp"
#include "emu/jit/ir/verifier.hpp"

namespace vcop::emu::jit {
namespace {

/// Adds V3 to 8 bytes in memory.
Routine small_routine() {
  Builder build;
  const Target bytes{.type = base::ElementType::U8};
  const Vec pixels = build.make(Op::Load, {0, 255}, {}, 0, bytes);
  const Vec offset = build.make(Op::Variable, {-4, 4}, {}, 3);
  build.effect(Op::Store, {pixels + offset}, 0, bytes);
  Routine routine{.body = build.take(), .loops = 0b1000, .memory_ops = {Addressing{}}};
  choose_widths(routine.body);
  return routine;
}

/// What the verifier says of the small routine, once its nodes are changed.
template <class Change>
std::string complaint_after(Change change) {
  Routine routine = small_routine();
  change(routine.body.nodes);
  try {
    verify(routine);
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    return message.substr(message.find("' ") + 2);
  }
  return "";
}

TEST(Ir, DumpsALineForEachNode) {
  EXPECT_EQ(dump(small_routine()),
            "body:\n"
            "  %0 = load.32 8 x u8 at m0+0, 0 in 0..255\n"
            "  %1 = variable.32 3 in -4..4\n"
            "  %2 = add.32 %0, %1 in -4..259\n"
            "  store.32 %2, 8 x u8 at m0+0, 0\n");
}

TEST(Ir, VerifierNamesTheRuleThatIsBroken) {
  EXPECT_EQ(complaint_after([](auto&) {}), "");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[2].inputs[1] = no_node; }), "lacks an input");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[2].inputs[2] = 0; }), "has too many inputs");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[2].inputs[1] = 3; }), "comes before its input");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[0].guard = 0b1000; }), "is outside its input's guard");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[2].op = Op::ShiftLeft; }),
            "has an input whose range is too large");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[1].number = -1; }), "names no variable");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[1].passes = 2; }), "has an input in other lanes");
  EXPECT_EQ(complaint_after([](auto& nodes) { nodes[3].target.memory_op = 1; }), "names no memory op");
}

}  // namespace
}  // namespace vcop::emu::jit
