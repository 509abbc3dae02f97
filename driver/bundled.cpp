#include "driver/bundled.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/suggest.hpp"

namespace vcop::driver {

std::vector<BundledProgram> bundled_programs(const std::string& folder) {
  std::vector<BundledProgram> programs;
  std::error_code absent;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk walk(folder, absent); walk != Walk(); ++walk) {
    // The folders inside a group of programs hold only their data.
    if (walk.depth() == 1) walk.disable_recursion_pending();
    const std::filesystem::directory_entry& entry = *walk;
    const std::string& path = entry.path().native();
    const bool is_lone_kernel =
        path.ends_with(".k") && !std::filesystem::exists(path.substr(0, path.size() - 1) + "vasm", absent);
    if (!path.ends_with(".vasm") && !is_lone_kernel) continue;
    programs.push_back({entry.path().lexically_relative(folder).replace_extension(), entry.path()});
  }
  std::ranges::sort(programs, {}, &BundledProgram::name);
  return programs;
}

std::string locate_program(const std::string& name, const std::string& folder) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(name, error);
  if (status.type() != std::filesystem::file_type::not_found && !is_directory(status)) return name;

  const std::filesystem::path path = name;
  const std::string wanted = path.parent_path() / path.stem();
  std::vector<BundledProgram> programs = bundled_programs(folder);
  std::vector<std::string> stems;
  std::vector<std::string> matches;
  std::string found;
  for (const BundledProgram& program : programs) {
    stems.push_back(std::filesystem::path(program.name).filename());
    if (program.name != wanted && stems.back() != wanted) continue;
    matches.push_back(program.name);
    found = program.path;
  }
  // A missing file must not silently turn into another program, so only a bare name is looked up.
  if (path.has_extension()) {
    if (matches.empty()) return name;
    throw base::Error("cannot-read", {name}, "there is no such file",
                      {fmt::format("for the bundled program, write {} with no extension", matches.front())});
  }
  if (std::filesystem::exists(name + ".vasm", error)) return name + ".vasm";
  if (matches.size() == 1) return found;
  if (matches.empty() && std::filesystem::exists(name + ".k", error)) return name + ".k";
  if (!matches.empty()) {
    throw base::Error("usage", {}, fmt::format("'{}' fits both {}", name, base::listed(matches)),
                      {"give the whole name"});
  }
  if (is_directory(status)) return name;
  throw base::Error("cannot-read", {name}, "there is no such file, and no bundled program of this name",
                    base::suggest(path.filename().string(), stems, "'vcop list' shows the bundled programs"));
}

}  // namespace vcop::driver
