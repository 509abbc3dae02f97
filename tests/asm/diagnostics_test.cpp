// Each file in diagnostics/ holds programs, divided by `// ----`. Under a line, the comments that start with
// `;` are all that the assembler must say about it:
//
//       VADD V0, V16, V2
//     ;          ^^^ error: there is no V16; the registers are V0 to V15 [bad-register]
//     ;   note at 'text': ...
//
// A diagnostic in another file comes at the end of its program.

#include "console/diagnostics.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "asm/assemble.hpp"

namespace vcop::assembler {
namespace {

const std::filesystem::path cases_folder = VCOP_SOURCE_DIR "/tests/asm/diagnostics";

std::optional<std::string> read_case_file(const std::string& name) {
  const std::ifstream file(cases_folder / name, std::ios::binary);
  if (!file) return std::nullopt;
  return (std::ostringstream() << file.rdbuf()).str();
}

std::string underlined(const base::Place& place) { return place.text.substr(place.column - 1, place.length); }

std::string annotation(const base::Diagnostic& diagnostic, bool in_place) {
  const base::Place& place = diagnostic.place;
  const std::string caret =
      in_place ? std::string(place.column - 2, ' ') + std::string(std::max(place.length, 1), '^')
               : fmt::format(" {}:{}:{}:", place.file, place.line, place.column);
  std::string text =
      fmt::format(";{} {}: {} [{}]\n", caret, name(diagnostic.severity), diagnostic.message, diagnostic.name);
  for (const base::Note& note : diagnostic.notes) {
    const std::string at =
        note.place.line == 0 ? "" : fmt::format(" at {}, '{}'", note.place.line, underlined(note.place));
    text += fmt::format(";   note{}: {}\n", at, console::wording(note));
  }
  return text;
}

/// Lines are counted from the start of the program, without the annotations.
std::string annotated_program(const std::vector<std::string>& lines) {
  std::string source;
  for (const std::string& line : lines) source += line + '\n';
  std::map<int, std::string> under;
  for (const base::Diagnostic& d : assemble({"case", source}, {.read_source = read_case_file}).diagnostics) {
    const bool in_place = d.place.file == "case" && d.place.column > 1;
    under[in_place ? d.place.line : 0] += annotation(d, in_place);
  }
  std::string text;
  for (int n = 1; n <= std::ssize(lines); ++n) text += lines[n - 1] + '\n' + under[n];
  return text + under[0];
}

std::string annotated_file(const std::string& text) {
  std::string result;
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line == "// ----") {
      result += annotated_program(std::exchange(lines, {})) + line + '\n';
    } else if (!line.starts_with(';')) {
      lines.push_back(line);
    }
  }
  return result + annotated_program(lines);
}

TEST(Diagnostics, HaveTheirTextAndPlace) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder)) {
    if (entry.path().extension() != ".vasm") continue;
    ++files;
    const std::string name = entry.path().filename();
    const std::string expected = *read_case_file(name);
    const std::string actual = annotated_file(expected);
    if (actual == expected) continue;
    const std::string saved = testing::TempDir() + name;
    std::ofstream(saved, std::ios::binary) << actual;
    ADD_FAILURE() << "the diagnostics have changed; see them with\n  diff " << entry.path().string() << ' '
                  << saved;
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace vcop::assembler
