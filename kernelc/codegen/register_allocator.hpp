// Gives each value of a kernel a register.
#pragma once

#include <set>
#include <vector>

#include "kernelc/codegen/values.hpp"

namespace vcop::kernelc {

struct Allocation {
  std::vector<isa::VReg> registers;  ///< for each value
  /// The loaded values whose registers serve other values too, on the assumption that the load is repeated.
  std::set<ValueId> released;
};

/// Throws base::Error if the values do not fit, or if their copies make a command too long.
Allocation allocate_registers(const ValueGraph& graph);

}  // namespace vcop::kernelc
