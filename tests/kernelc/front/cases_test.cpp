// The cases of tests/kernel-c still pass once they have been through bytecode and its disassembly.

#include <string>

#include <gtest/gtest.h>

#include "isa/bytecode/file.hpp"
#include "isa/print/disassemble.hpp"
#include "suite/outcome.hpp"
#include "suite/test_case.hpp"

namespace vcop::front_tests {
namespace {

void expect_to_pass_disassembled(suite::TestCase test) {
  SCOPED_TRACE(test.file + ": " + test.name);
  const driver::Loaded loaded = test.spec.load(test.spec.read_inputs());
  ASSERT_TRUE(loaded.program);
  const auto decoded = isa::decode_program(isa::encode_program(*loaded.program), "case.vbc").program;
  ASSERT_TRUE(decoded);
  ASSERT_EQ(isa::encode_program(*decoded), isa::encode_program(*loaded.program));
  test.spec.request.text = isa::disassemble(*decoded);
  test.spec.source_lines.clear();
  test.spec.settings.engine = emu::Engine::Reference;
  const suite::Outcome outcome = suite::run_case(test, suite::Goal::Judge);
  EXPECT_TRUE(outcome.passed()) << (outcome.errors.empty() ? "" : outcome.errors[0].message + "\n")
                                << *test.spec.request.text;
}

class KernelCases : public testing::TestWithParam<const char*> {};

TEST_P(KernelCases, PassThroughBytecodeAndDisassembly) {
  int cases = 0;
  for (const std::string& file :
       suite::find_test_files({std::string(VCOP_SOURCE_DIR "/tests/kernel-c/") + GetParam()})) {
    for (const suite::TestCase& test : suite::read_cases(file)) {
      expect_to_pass_disassembled(test);
      ++cases;
    }
  }
  EXPECT_GT(cases, 0);
}

INSTANTIATE_TEST_SUITE_P(Folders, KernelCases, testing::Values("chip", "language", "untidy", "vision"));

}  // namespace
}  // namespace vcop::front_tests
