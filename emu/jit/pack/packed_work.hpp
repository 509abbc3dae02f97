// What a packed loop has to do, whatever its lanes.
#pragma once

#include <optional>
#include <vector>

#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit {

/// A lookup that a packed loop makes in a copy of one table, which serves only if all 8 are equal.
struct PackedLookup {
  int memory_op = 0;
  Range entries;
};

struct PackedWork {
  std::vector<bool> needed;       ///< by node of the body
  bool has_guarded_code = false;  ///< which it leaves to the ordinary body
  std::optional<PackedLookup> lookup;
};

/// For a packed loop whose passes differ in the counter of `loop`. What happens only at the end of that loop
/// is left out. Returns nothing if the rest has an effect or an access that cannot be packed.
std::optional<PackedWork> find_packed_work(const Routine& routine, int loop);

/// Whether an access moves in even steps, as one in a ring or a stream does not.
bool is_strided(const Routine& routine, const Target& target);
std::int32_t stride_of(const Routine& routine, const LoopStrides& strides, const Target& target);

}  // namespace vcop::emu::jit
