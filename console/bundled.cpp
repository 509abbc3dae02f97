#include "console/bundled.hpp"

#include <filesystem>

namespace vcop::console {

std::string bundled_folder() {
  std::error_code error;
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  for (const std::filesystem::path& folder : {here / "programs", here / VCOP_DATA_FOLDER / "programs"}) {
    if (std::filesystem::is_directory(folder, error)) return std::filesystem::canonical(folder, error);
  }
  return "";
}

}  // namespace vcop::console
