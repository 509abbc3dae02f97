// The listing of a program.
#pragma once

#include <string>

#include "isa/program.hpp"

namespace vcop::isa {

/// For people: each step with its words, parameters or descriptors, and then the memory map.
std::string listing(const Program& program);

}  // namespace vcop::isa
