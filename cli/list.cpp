#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "console/bundled.hpp"
#include "io/input.hpp"

namespace vcop::cli {
namespace {

/// The first sentence of the comment that opens a program, cut at a word to `room` bytes.
std::string headline(const std::string& path, std::size_t room) {
  const std::string text = io::read_text(path, 16 << 20);
  if (!text.starts_with("; ") && !text.starts_with("// ")) return "";
  const std::size_t start = text.find(' ') + 1;
  std::string line = text.substr(start, std::min(text.find('\n'), text.find(". ")) - start);
  if (line.ends_with('.') || line.ends_with(':')) line.pop_back();
  return base::printable(line.size() <= room ? line : line.substr(0, line.rfind(' ', room - 4)) + " ...");
}

Status list_programs(const Arguments& arguments) {
  constexpr std::size_t line_width = 110;
  if (!arguments.operands().empty()) usage_error("'vcop list' takes no operand");
  const std::vector<driver::BundledProgram> programs = driver::bundled_programs(console::bundled_folder());
  if (programs.empty()) {
    throw base::Error("cannot-read", {}, "the bundled programs are missing",
                      {"they belong in " VCOP_DATA_FOLDER "/programs, seen from the folder that holds vcop"});
  }
  if (arguments.has("folder")) {
    print(console::bundled_folder() + "\n");
    return Status::Success;
  }
  std::size_t width = 0;
  for (const driver::BundledProgram& program : programs) width = std::max(width, program.name.size() + 2);
  for (const driver::BundledProgram& program : programs) {
    print(fmt::format("{:<{}}{}\n", base::printable(program.name), width,
                      headline(program.path, line_width - width)));
  }
  return Status::Success;
}

}  // namespace

Subcommand list_subcommand() {
  return {
      .name = "list",
      .summary = "list the programs that come with vcop",
      .description =
          "Lists the programs that come with vcop. Any command takes one of these names as its PROGRAM, from "
          "any "
          "folder. The part before the slash may be left out, unless two programs share the rest.",
      .examples = {"vcop list", "less \"$(vcop list --folder)/frames/sobel.vasm\""},
      .groups = {{"Options",
                  {{"folder", "", "print only the folder that holds them, with their tests and images"}}}},
      .run = list_programs,
  };
}

}  // namespace vcop::cli
