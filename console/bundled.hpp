// Where the command keeps the programs that come with it.
#pragma once

#include <string>

#include "driver/bundled.hpp"

namespace vcop::console {

/// Empty if vcop has been moved away from them.
std::string bundled_folder();

inline std::string locate_program(const std::string& operand) {
  return driver::locate_program(operand, bundled_folder());
}

}  // namespace vcop::console
