#include "console/bundled.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "base/suggest.hpp"
#include "console/options.hpp"

namespace vcop::console {

std::string bundled_folder() {
  std::error_code error;
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  for (const std::filesystem::path& folder : {here / "programs", here / VCOP_DATA_FOLDER / "programs"}) {
    if (std::filesystem::is_directory(folder, error)) return std::filesystem::canonical(folder, error);
  }
  return "";
}

std::vector<BundledProgram> bundled_programs() {
  const std::string folder = bundled_folder();
  std::vector<BundledProgram> programs;
  std::error_code absent;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (entry.path().extension() != ".vasm") continue;
    programs.push_back({entry.path().lexically_relative(folder).replace_extension(), entry.path()});
  }
  std::ranges::sort(programs, {}, &BundledProgram::name);
  return programs;
}

std::string locate_program(const std::string& operand) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(operand, error);
  if (status.type() != std::filesystem::file_type::not_found && !is_directory(status)) return operand;

  const std::filesystem::path path = operand;
  const std::string wanted = path.parent_path() / path.stem();
  std::vector<BundledProgram> programs = bundled_programs();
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
    if (matches.empty()) return operand;
    throw base::Error("cannot-read", {operand}, "there is no such file",
                      {fmt::format("for the bundled program, write {} with no extension", matches.front())});
  }
  if (std::filesystem::exists(operand + ".vasm", error)) return operand + ".vasm";
  if (matches.size() == 1) return found;
  if (!matches.empty()) {
    usage_error(fmt::format("'{}' fits both {}", operand, base::listed(matches)), {"give the whole name"});
  }
  if (is_directory(status)) return operand;
  throw base::Error("cannot-read", {operand}, "there is no such file, and no bundled program of this name",
                    base::suggest(path.filename().string(), stems, "'vcop list' shows the bundled programs"));
}

}  // namespace vcop::console
