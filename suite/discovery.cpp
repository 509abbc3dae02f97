// Finds test files.

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/words.hpp"
#include "suite/test_case.hpp"

namespace vcop::suite {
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

bool is_test_file(const std::string& path) { return base::has_suffix(path, ".test.toml"); }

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

}  // namespace vcop::suite
