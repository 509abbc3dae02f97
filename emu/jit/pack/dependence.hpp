// The dependence test: whether a packed loop, which makes each access for several passes at once, leaves
// memory and reads it as the passes would one after another.
#pragma once

#include <cstdint>
#include <span>

#include "emu/jit/ir/range.hpp"

namespace vcop::emu::jit {

/// A read or a write of the body that the packed loop makes too.
struct RowAccess {
  int memory_op = 0;
  bool writes = false;
  Range bytes;              ///< from the memory op's address as the pass begins
  std::int32_t stride = 0;  ///< from one pass to the next
};

/// Two memory ops that move together, or one and itself.
struct MemoryOpPair {
  int first = 0;
  int second = 0;
  std::int64_t distance = 0;  ///< from the first's address to the second's
};

/// Whether packing `passes` together would swap two of the pair's accesses that share a byte, one of which
/// writes it. `accesses` are in the order of the body.
bool has_dependence(std::span<const RowAccess> accesses, const MemoryOpPair& pair, int passes);

}  // namespace vcop::emu::jit
