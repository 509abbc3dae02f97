// Finds the accesses of a command for which TI's host emulation, which runs them as they are written, gives
// other values than the machine.
#pragma once

#include <span>

#include "kernelc/lower/address.hpp"
#include "kernelc/lower/context.hpp"

namespace vcop::kernelc {

/// A load or a store that has a generator.
struct MemoryAccess {
  bool is_store = false;
  VectorPointer pointer;
  Address address;
  ir::VectorId vector = 0;
  int loop = -1;  ///< the innermost one around it, or -1
  bool is_before_inner_loop = false;
  base::Span span;
};

/// `accesses` are in the order of the source.
void compare_with_host(std::span<const MemoryAccess> accesses, const Loops& loops, CallChecks& checks);

}  // namespace vcop::kernelc
