// The dependence tests: whether a packed loop, which makes each access for several passes at once, leaves
// memory and reads it as the passes would one after another.
#pragma once

#include <cstdint>
#include <span>

#include "emu/jit/ir/range.hpp"

namespace vcop::emu::jit {

/// A read or a write of the body that the packed loop makes too.
struct PackedAccess {
  int memory_op = 0;
  bool writes = false;
  Range bytes;             ///< from the memory op's address as the pass begins
  std::int32_t along = 0;  ///< from one pass of a row to the next
  std::int32_t apart = 0;  ///< from one pass in a register to the next
};

/// Two memory ops that move together, or one and itself.
struct MemoryOpPair {
  int first = 0;
  int second = 0;
  std::int64_t distance = 0;  ///< from the first's address to the second's
};

/// Whether packing `passes` of a row together would swap two of the pair's accesses that share a byte, one of
/// which writes it. `accesses` are in the order of the body.
bool has_dependence(std::span<const PackedAccess> accesses, const MemoryOpPair& pair, int passes);

/// Whether any two of `rows` consecutive rows, of `length` passes each, share a byte through the pair.
bool rows_overlap(std::span<const PackedAccess> accesses, const MemoryOpPair& pair, int rows,
                  std::int64_t length);

}  // namespace vcop::emu::jit
