// Finds the programs that come with vcop, in the folder where the command or a library keeps them.
#pragma once

#include <string>
#include <vector>

namespace vcop::driver {

struct BundledProgram {
  std::string name;  ///< "frames/sobel"
  std::string path;
};

/// Sorted by name. A Kernel-C file that shares its name with a file of assembly is that one's kernel, and is
/// left out.
std::vector<BundledProgram> bundled_programs(const std::string& folder);

/// The file that `name` stands for: itself if it exists, or else the bundled program of that name, whose
/// subfolder may be left out where only one has it. Throws base::Error.
std::string locate_program(const std::string& name, const std::string& folder);

}  // namespace vcop::driver
