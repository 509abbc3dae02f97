// The rules of register allocation and scheduling, one by one. Random kernels check the values.

#include <algorithm>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "isa/issue.hpp"
#include "tests/kernelc/compile_text.hpp"

namespace vcop::kernelc_tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The pattern for each number from `first` to `last`.
std::string each(int first, int last, const std::string& pattern) {
  std::string text;
  for (int n = first; n <= last; ++n) text += fmt::format(fmt::runtime(pattern), n) + "\n";
  return text;
}

std::string kernel_of(const std::string& body) {
  return "void f(__vptr_int16 a, __vptr_int16 b, int n, int step) {\n__vector x, y, z, w;\n" +
         each(0, 19, "__vector v{0};") + body + "}\n";
}
std::string loop_of(const std::string& body, const std::string& stride = "32") {
  return "for (int i = 0; i < n; i++) {\n__agen g = i * " + stride + ";\n" + body + "\n}\n";
}

std::vector<isa::KernelCommand> commands_for(const std::string& body, bool schedule = true) {
  Compiled compiled = compile_text(kernel_of(body), schedule);
  for (const base::Diagnostic& diagnostic : compiled.diagnostics) ADD_FAILURE() << diagnostic.message;
  return compiled.kernels.at(0).commands;
}
int operations_for(const std::string& body) {
  int count = 0;
  for (const isa::KernelCommand& command : commands_for(body)) count += operation_count(command.command);
  return count;
}
base::Diagnostic only_diagnostic_for(const std::string& body) {
  const base::Diagnostics diagnostics = compile_text(kernel_of(body)).diagnostics;
  EXPECT_EQ(diagnostics.size(), 1);
  return diagnostics.at(0);
}
std::vector<std::string> warnings_at_call(const std::string& body, int step) {
  const std::string caller = fmt::format(
      ".import \"kernel.k\"\n.buffer a, s16, [999], IBUFL\n.buffer b, s16, [999], IBUFH\nCALL f(a, b, 2, "
      "{})\n",
      step);
  std::vector<std::string> names;
  for (const base::Diagnostic& found : assemble_call(caller, kernel_of(body)).diagnostics)
    names.push_back(found.name);
  return names;
}

const std::string eight_loads = each(0, 7, "v{0} = (a + {0})[g];");
const std::string sum_of_eight = "x = v0 + v1;" + each(2, 7, "x += v{0};");

TEST(Copies, ThatChangeNothingVanish) {
  EXPECT_EQ(operations_for(loop_of("x = a[g]; y = x; z = y + x; w = z; b[g] = w;")), 1);
  EXPECT_EQ(operations_for(loop_of("(x, y) = a[g].deinterleave(); (z, w) = (x, y).addsub(); b[g] = z;")), 1);
}

TEST(Copies, StayWhereBothValuesAreNeeded) {
  EXPECT_EQ(operations_for(loop_of("x = a[g]; y = x; y += x * x; y -= x; b[g] = y;")), 3);
}

TEST(Copies, LetOnlyTheLoadsBeyondV3BeStored) {
  EXPECT_EQ(operations_for(loop_of(eight_loads + each(0, 7, "(b + {0})[g] = v{0};"))), 6);
  EXPECT_EQ(operations_for(loop_of("x = a[g]; y = b[g]; (z, w) = a[g].deinterleave();"
                                   "b[g] = x; a[g] = y; b[g].interleave() = (z, w);")),
            1);
  EXPECT_EQ(operations_for(loop_of("V4 = a[g]; b[g] = V4;")), 1);
}

TEST(Copies, MoveALoadedValueOutOfTheWayOfEightLoads) {
  EXPECT_EQ(operations_for(loop_of("y = a[g];") + loop_of(eight_loads + sum_of_eight + "x += y; b[g] = x;")),
            9);
}

TEST(Copies, AreNotNeededForAConstantThatCrossesEightLoads) {
  EXPECT_EQ(operations_for("y = 3;" + loop_of("b[g] = y;") +
                           loop_of(eight_loads + sum_of_eight + "b[g] = x;") + loop_of("b[g] = y;")),
            7);
}

TEST(Copies, ThatMakeACommandTooLongAreExplained) {
  const base::Diagnostic error = only_diagnostic_for(
      loop_of("V4 = a[g]; x = V4 + V4;" + each(2, 40, "x += V4;") + "b[g] = V4; a[g] = x;"));
  EXPECT_EQ(error.name, "too-many");
  EXPECT_THAT(error.notes.at(0).message, HasSubstr("a copy of 'V4'"));
}

TEST(Pressure, IsRefusedWithTheVectorsThatAreLive) {
  const auto constants = [](int last) {
    return each(0, last, "v{0} = {0};") +
           loop_of("x = a[g]; y = x * x;" + each(0, last, "y += x * v{0};") + "b[g] = y;");
  };
  EXPECT_EQ(operations_for(constants(13)), 15);
  const base::Diagnostic error = only_diagnostic_for(constants(14));
  EXPECT_EQ(error.name, "too-many-vectors");
  EXPECT_THAT(error.message, HasSubstr("17 vectors are live"));
  EXPECT_THAT(error.place.text, HasSubstr("y = x * x"));
  EXPECT_THAT(error.notes.at(0).message, HasSubstr("x, y, v0, v1,"));
}

TEST(Pressure, DoesNotCountWhatIsNeverRead) {
  EXPECT_EQ(operations_for(each(0, 14, "v{0} = {0};") + loop_of("x = a[g]; y = x * x; z = y + x; b[g] = z;")),
            2);
}

TEST(Pressure, AFourthPredicateIsRefused) {
  const auto predicates = [](int last) {
    return loop_of("x = a[g];" + each(0, last, "v{0} = x + x;") + each(0, last, "b[g] = x.predicate(v{0});"));
  };
  EXPECT_EQ(operations_for(predicates(2)), 3);
  EXPECT_THAT(only_diagnostic_for(predicates(3)).message, HasSubstr("fourth predicate"));
}

TEST(NamedRegisters, ObeyTheMachine) {
  for (const char* body :
       {"V1 = a[g];", "(V2, V5) = a[g].deinterleave();", "x = a[g]; b[g] = x.predicate(V4);",
        "x = a[g]; b[g].s_scatter(V2) = x;", "b[g].interleave() = (V1, V2);"}) {
    EXPECT_EQ(only_diagnostic_for(loop_of(body)).name, "bad-register") << body;
  }
}

TEST(NamedRegisters, HoldOtherValuesOnlyIfNothingElseFits) {
  const std::string later = loop_of("V4 = a[g]; V5 = V4 + V4; b[g] = V5;");
  const auto written_by_first = [](const std::string& body) {
    isa::VRegSet written = 0;
    const std::vector<isa::KernelCommand> commands = commands_for(body);
    for (const isa::Statement& statement : commands.at(0).command.body)
      written |= registers_written(statement.instruction);
    return written;
  };
  EXPECT_EQ(written_by_first(loop_of("x = a[g]; y = x * x; z = y + x; b[g] = z;") + later) & 0b110000, 0);
  EXPECT_EQ(written_by_first(loop_of(eight_loads + sum_of_eight + "b[g] = x;") + later) & 0b110000, 0b010000);
}

TEST(NamedRegisters, AreDeadAfterTheirLastUseAsALastResort) {
  EXPECT_EQ(
      operations_for(loop_of("V2 = a[g]; b[g] = V2;") + loop_of(eight_loads + sum_of_eight + "b[g] = x;")),
      7);
}

TEST(SkippedLoads, KeepTheirRegistersWhereThereIsRoom) {
  EXPECT_THAT(warnings_at_call(loop_of(eight_loads + sum_of_eight + "b[g] = x;", "step"), 0), IsEmpty());
}

TEST(SkippedLoads, WarnAtTheCallIfTheirRegistersWereNeeded) {
  const std::string body =
      each(8, 15, "v{0} = {0};") +
      loop_of(eight_loads + sum_of_eight + each(8, 15, "x += v{0};") + "b[g] = x;", "step");
  EXPECT_THAT(warnings_at_call(body, 16), IsEmpty());
  EXPECT_THAT(warnings_at_call(body, 0), ElementsAre("load-not-repeated"));
}

TEST(SkippedLoads, DifferFromTheHostIfTheirVectorsChange) {
  const std::string body = loop_of("x = a[g]; x += x; b[g] = x;", "step");
  EXPECT_THAT(warnings_at_call(body, 16), IsEmpty());
  EXPECT_THAT(warnings_at_call(body, 0), ElementsAre("host-differs"));
}

TEST(UnsetVectors, WarnOnlyIfTheFirstIterationReadsThem) {
  const base::Diagnostic warning = only_diagnostic_for(loop_of("x = a[g]; y += x; b[g] = y;"));
  EXPECT_EQ(warning.name, "host-differs");
  EXPECT_THAT(warning.message, HasSubstr("'y'"));
  EXPECT_EQ(operations_for(loop_of("x = a[g]; if (i == 0) y = x; y += x; b[g] = y;")), 2);
}

TEST(UnsetVectors, WarnAtTheCallIfTheyAreNamedRegisters) {
  EXPECT_THAT(warnings_at_call(loop_of("b[g] = V7; (b + 64)[g] = V7;"), 0), ElementsAre("host-differs"));
  EXPECT_THAT(warnings_at_call(loop_of("x = a[g]; V7 += x; b[g] = V7;"), 0), ElementsAre("host-differs"));
  EXPECT_THAT(warnings_at_call(loop_of("V7 = 1; b[g] = V7;") + loop_of("b[g] = V7;"), 0), IsEmpty());
}

TEST(Order, IsNotTiedByAReusedName) {
  const std::string body = loop_of("x = a[g]; y = b[g];" + each(0, 3, "z = x * y; v{0} = z + x;") +
                                   each(0, 3, "(b + {0})[g] = v{0};"));
  const auto cycles = [&](bool schedule) {
    return isa::plan_issue(commands_for(body, schedule).at(0).command, 0).cycles();
  };
  EXPECT_EQ(cycles(false), 9);
  EXPECT_EQ(cycles(true), 4);
}

TEST(Names, FollowTheVectorsThroughScheduling) {
  const std::vector<isa::KernelCommand> commands =
      commands_for(loop_of("x = a[g]; y = x * x; z = y + x; y = x * z; w = x - x; y += w; b[g] = y;"));
  std::array<std::string, isa::vector_count> held;
  for (const isa::Statement& statement : commands.at(0).command.body) {
    isa::VRegSet read = 0;
    isa::VRegSet written = 0;
    for (const isa::RegisterName& name : statement.names) {
      (name.is_result ? written : read) |= set_of(name.target);
      if (!name.is_result) {
        EXPECT_EQ(held[name.target.number], name.name);
      }
    }
    for (const isa::RegisterName& name : statement.names) {
      if (name.is_result) held[name.target.number] = name.name;
    }
    EXPECT_EQ(read, registers_read(statement.instruction));
    EXPECT_EQ(written, registers_written(statement.instruction));
  }
}

}  // namespace
}  // namespace vcop::kernelc_tests
