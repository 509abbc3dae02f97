// Which vectors hold something that will still be read, at the edges of each command's body.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "kernelc/ir.hpp"

namespace vcop::kernelc {

using VectorSet = std::set<ir::VectorId>;

std::vector<ir::VectorId> vectors_read(const ir::Statement& statement);
std::vector<ir::VectorId> vectors_written(const ir::Statement& statement);
isa::Stage stage_of(const ir::Statement& statement);

/// What the analysis may take for granted. Each assumption frees registers, and gives something up.
struct Assumptions {
  /// Named registers that need not keep their values for the next kernel.
  isa::VRegSet dead_at_end = 0;
  /// Whether a trip count that is the constant 1 stays 1, although its parameter could be patched.
  bool single_trips_stay = false;
};

struct Liveness {
  VectorSet unset;        ///< read, although nothing in the kernel has set them
  VectorSet after_setup;  ///< live once the inits and loads of some iteration have run
  VectorSet carried;      ///< live from one iteration or repeat to the next
  VectorSet out;          ///< set by now, and live after the command
  /// Each VCMOV whose target is read after an iteration in which its condition fails.
  std::set<const ir::Statement*> partial_copies;
};

struct KernelLiveness {
  VectorSet in;  ///< the named registers whose values from earlier kernels are needed
  std::vector<Liveness> commands;
};

/// A load in the innermost loop counts as happening in every iteration. Throws base::Error if more vectors
/// are live between two commands than there are registers.
KernelLiveness analyse_liveness(const ir::Kernel& kernel, const Assumptions& assumptions);

/// The registers that the kernel's statements name.
isa::VRegSet named_registers(const ir::Kernel& kernel);

}  // namespace vcop::kernelc
