#pragma once

// The programs that come with vcop.

#include <string>
#include <vector>

namespace vcop::console {

struct BundledProgram {
  std::string name;  ///< "frames/sobel"
  std::string path;
};

/// Empty if vcop has been moved away from them.
std::string bundled_folder();
/// Sorted by name.
std::vector<BundledProgram> bundled_programs();

/// The file that an operand stands for: itself if it exists, or else the bundled program of that name, whose
/// folder may be left out where only one has it.
std::string locate_program(const std::string& operand);

}  // namespace vcop::console
