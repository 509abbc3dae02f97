// Finds test files, and a case in one.

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>
#include <strings.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/terminal.hpp"
#include "suite/test_case.hpp"

namespace vcop::cli {
namespace {

/// Links to folders are not followed, so a cycle of them does no harm.
std::vector<std::string> test_files_under(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    // Editors and macOS leave hidden companions, such as ._keep.test.toml.
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && is_test_file(entry.path()) && !entry.is_directory()) {
      files.push_back(entry.path().lexically_normal());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

bool is_test_file(const std::string& path) {
  constexpr std::string_view suffix = ".test.toml";
  return path.size() >= suffix.size() && ::strcasecmp(&path[path.size() - suffix.size()], ".test.toml") == 0;
}

std::vector<std::string> find_test_files(const std::vector<std::string>& paths) try {
  std::vector<std::string> files;
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths) {
    for (const std::string& file :
         std::filesystem::is_directory(path) ? test_files_under(path) : std::vector{path}) {
      if (seen.insert(std::filesystem::canonical(file)).second) files.push_back(file);
    }
  }
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  throw base::Error("cannot-read", {error.path1()}, "cannot look for tests: " + error.code().message());
}

Job job_of_case(const std::string& path, const std::optional<std::string>& name) {
  constexpr std::size_t most_listed = 10;
  if (!is_test_file(path) && !path.ends_with(".toml"))
    usage_error("--case needs a *.test.toml file in place of the program");
  std::vector<TestCase> cases = read_cases(path);
  std::vector<std::string> names;
  for (TestCase& test : cases) {
    // A name is also found as it is printed, which is all that a user can copy.
    if (name ? test.name == *name || base::printable(test.name) == *name : cases.size() == 1) {
      // Empty lines give the source the line numbers that it has in the file.
      if (test.job.request.text) test.job.request.text->insert(0, test.lines_before_source, '\n');
      return std::move(test.job);
    }
    names.push_back(shell_word(test.name));
  }
  std::vector<base::Remark> notes = suggestion(shell_word(name.value_or("")), names);
  if (!names.empty() && names.size() <= most_listed) notes.push_back("its cases are " + base::listed(names));
  throw base::Error("usage", {path},
                    name ? fmt::format("the file has no case '{}'", *name)
                         : fmt::format("the file has {}; choose one with --case NAME",
                                       base::counted(std::ssize(cases), "case", base::Digits::Grouped)),
                    notes);
}

}  // namespace vcop::cli
