// Each file of diagnostics/ ends with what running it must raise, in comments that start with ";> ".

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include <gtest/gtest.h>
#include <vcop/vcop.hpp>

#include "base/text.hpp"
#include "io/input.hpp"

namespace vcop {
namespace {

bool needs_check(const std::string& file_name) {
  const std::array checks{"uninit-read", "stale-read", "multiply-range",
                          "overflow",    "store-wrap", "bin-saturated"};
  return std::ranges::any_of(checks, [&](const char* name) { return file_name.starts_with(name); });
}

TEST(Diagnostics, HaveTheirTextAndPlace) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(VCOP_SOURCE_DIR "/tests/emu/diagnostics")) {
    const std::string name = entry.path().filename();
    const std::string source = io::read_text(entry.path(), 1 << 16);
    std::string expected;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(";> ")) expected += line.substr(3) + '\n';
    }
    const Program program = Program::assemble(source, {}, name);
    for (const auto engine : {RunOptions::Engine::Reference, RunOptions::Engine::Auto}) {
      const Result result =
          program.run({}, {.engine = engine, .check = needs_check(name), .max_iterations = 100'000});
      std::ostringstream raised;
      for (const Diagnostic& diagnostic : result.diagnostics()) raised << diagnostic << '\n';
      EXPECT_EQ(raised.str(), expected) << name;
      EXPECT_EQ(result.finished(), expected.find(": error: ") == std::string::npos) << name;
    }
    ++files;
  }
  EXPECT_GT(files, 30);
}

}  // namespace
}  // namespace vcop
