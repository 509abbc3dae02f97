#include <set>
#include <string>

#include <gtest/gtest.h>

#include "isa/bytecode/disassemble.hpp"
#include "isa/bytecode/file.hpp"
#include "isa/legality.hpp"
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
  for (int seed = 0; seed < 3000; ++seed) {
    const Program program = random_case(seed);
    const Decoded decoded = decode_program(encode_program(program), "random.vbc");
    ASSERT_TRUE(decoded.program == program)
        << "seed " << seed << ": " << (decoded.diagnostics.empty() ? "" : decoded.diagnostics[0].message)
        << "\n"
        << disassemble(program);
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
