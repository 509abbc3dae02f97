#include <map>
#include <memory>
#include <set>
#include <string>

#include <gtest/gtest.h>

#include "emu/sequencer.hpp"
#include "isa/bytecode/file.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/table.hpp"
#include "tests/support/random_program.hpp"

namespace vcop::isa {
namespace {

Program random_case(int seed) {
  return test_support::random_program(seed, {.max_commands = seed % 50 == 0 ? 16 : 3,
                                             .max_iterations = seed % 7 == 0 ? 2000 : 48,
                                             .frames = seed % 3 == 0});
}

TEST(RandomPrograms, AreLegalAndSurviveTheFile) {
  for (int seed = 0; seed < 1000; ++seed) {
    const Program program = random_case(seed);
    const Decoded decoded = decode_program(encode_program(program), "random.vbc");
    ASSERT_TRUE(decoded.program == program)
        << "seed " << seed << ": " << (decoded.diagnostics.empty() ? "" : decoded.diagnostics[0].message)
        << "\n"
        << disassemble(program);
  }
}

/// How many of the programs raise each diagnostic; "fault" counts all faults.
std::map<std::string, int> raised(int programs, bool faults) {
  std::map<std::string, int> counts;
  for (int seed = 0; seed < programs; ++seed) {
    const auto program = std::make_shared<const Program>(
        test_support::random_program(seed, {.faults = faults, .frames = seed % 3 == 0}));
    const auto run = std::make_unique<emu::Sequencer>(
        program, emu::Settings{.engine = emu::Engine::Reference, .timing = false});
    run->run();
    for (const base::Diagnostic& one : run->diagnostics()) ++counts[one.name];
    if (has_errors(run->diagnostics())) ++counts["fault"];
  }
  return counts;
}

TEST(RandomPrograms, FaultOnlyWhenAllowedTo) {
  std::map<std::string, int> safe = raised(600, false);
  EXPECT_EQ(safe["fault"] + safe["over-read"], 0) << testing::PrintToString(safe);
  std::map<std::string, int> risky = raised(1000, true);
  EXPECT_LT(risky["fault"], 150);
  for (const char* name : {"unmapped", "misaligned", "bad-parameter", "out-of-bounds", "over-read",
                           "uninit-bins", "wide-access", "bank-conflict"}) {
    EXPECT_GT(risky[name], 0) << name;
  }
}

TEST(RandomPrograms, UseEveryMnemonic) {
  std::set<std::string> unused;
  for (const Form& form : forms()) unused.insert(form.mnemonic);
  for (int seed = 0; seed < 20'000 && !unused.empty(); ++seed) {
    const Program program = test_support::random_program(seed);
    for (const Command* command : program.commands()) {
      for (const Statement& statement : command->body) unused.erase(mnemonic(statement.instruction));
    }
  }
  EXPECT_EQ(unused, std::set<std::string>());
}

}  // namespace
}  // namespace vcop::isa
