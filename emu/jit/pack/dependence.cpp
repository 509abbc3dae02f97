#include "emu/jit/pack/dependence.hpp"

namespace vcop::emu::jit {
namespace {

/// `early` stands before `late` in the body, so packing moves its later passes ahead of `late`. A read may
/// also be hoisted above every write, to give a carried value in time. Writes are never hoisted.
bool is_swapped(const RowAccess& early, const RowAccess& late, std::int64_t distance, int passes) {
  if (!early.writes && !late.writes) return false;
  for (int ahead = late.writes ? 1 : 1 - passes; ahead < passes; ++ahead) {
    const std::int64_t shift = std::int64_t{ahead} * early.stride - distance;
    if (overlap({early.bytes.lo + shift, early.bytes.hi + shift}, late.bytes)) return true;
  }
  return false;
}

}  // namespace

bool has_dependence(std::span<const RowAccess> accesses, const MemoryOpPair& pair, int passes) {
  for (std::size_t n = 0; n < accesses.size(); ++n) {
    const RowAccess& early = accesses[n];
    const bool is_first = early.memory_op == pair.first;
    if (!is_first && early.memory_op != pair.second) continue;
    for (const RowAccess& late : accesses.subspan(n + 1)) {
      if (late.memory_op != (is_first ? pair.second : pair.first)) continue;
      if (is_swapped(early, late, is_first ? pair.distance : -pair.distance, passes)) return true;
    }
  }
  return false;
}

}  // namespace vcop::emu::jit
