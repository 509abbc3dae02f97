// Turns a command's values, once they have registers, into instructions.
#pragma once

#include <span>
#include <vector>

#include "kernelc/codegen/values.hpp"

namespace vcop::kernelc {

/// The operations that a command needs.
struct Selection {
  /// A `VOR v, v, v`, whose only purpose is to let a store read its register.
  struct SelfCopy {
    ValueId value;
    const ir::Statement* store;
  };

  std::vector<const Step*> steps;  ///< without the copies that would change nothing
  std::vector<SelfCopy> self_copies;
  std::vector<isa::VReg> store_sources;  ///< for each store

  int operation_count() const { return static_cast<int>(steps.size() + self_copies.size()); }
};

Selection select_instructions(const ValueGraph& graph, const Block& block,
                              std::span<const isa::VReg> registers);

/// The command with its body, in the order of the source and with no operations paired.
isa::KernelCommand emit_command(const ValueGraph& graph, const Block& block,
                                std::span<const isa::VReg> registers);

}  // namespace vcop::kernelc
