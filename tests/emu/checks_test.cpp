// Each file of checks/ ends with all that Settings::check must raise in it, as ";> line: message [name]".

#include <filesystem>
#include <memory>
#include <sstream>
#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "driver/load.hpp"
#include "emu/sequencer.hpp"
#include "io/input.hpp"
#include "isa/bytecode/file.hpp"

namespace vcop::emu {
namespace {

std::string raised_by(const std::shared_ptr<const isa::Program>& program) {
  const auto run = std::make_unique<Sequencer>(program, Settings{.check = true});
  run->run();
  std::string raised;
  for (const base::Diagnostic& found : run->diagnostics()) {
    raised += fmt::format("{}: {} [{}]\n", found.place.line, found.message, found.name);
  }
  return raised;
}

TEST(Checks, RaiseWhatIsWrongAndNothingElse) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(VCOP_SOURCE_DIR "/tests/emu/checks")) {
    SCOPED_TRACE(entry.path());
    std::string expected;
    std::istringstream lines(io::read_text(entry.path(), 1 << 16));
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(";> ")) expected += line.substr(3) + '\n';
    }
    const driver::Loaded loaded = driver::load({.path = entry.path()});
    ASSERT_TRUE(loaded.program) << loaded.diagnostics.front().message;
    EXPECT_EQ(raised_by(loaded.program), expected);
    EXPECT_EQ(raised_by(std::make_shared<const isa::Program>(
                  *isa::decode_program(isa::encode_program(*loaded.program), "a.vbc").program)),
              expected);
    ++files;
  }
  EXPECT_GT(files, 10);
}

}  // namespace
}  // namespace vcop::emu
