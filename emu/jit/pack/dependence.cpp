#include "emu/jit/pack/dependence.hpp"

#include <cstdlib>

namespace vcop::emu::jit {
namespace {

/// `early` stands before `late` in the body, so packing moves its later passes ahead of `late`. A read may
/// also be hoisted above every write, to give a carried value in time. Writes are never hoisted.
bool is_swapped(const PackedAccess& early, const PackedAccess& late, std::int64_t distance, int passes) {
  if (!early.writes && !late.writes) return false;
  for (int ahead = late.writes ? 1 : 1 - passes; ahead < passes; ++ahead) {
    const std::int64_t shift = std::int64_t{ahead} * early.along - distance;
    if (overlap({early.bytes.lo + shift, early.bytes.hi + shift}, late.bytes)) return true;
  }
  return false;
}

/// Whether fewer than `length` steps, either way, add up to one of `distances`.
bool can_cover(Range distances, std::int64_t step, std::int64_t length) {
  const std::int64_t furthest = std::abs(step) * (length - 1);
  if (!overlap(distances, {-furthest, furthest})) return false;
  const auto [lo, hi] = common(distances, {-furthest, furthest});
  return step == 0 || (hi + furthest) % step <= hi - lo;
}

}  // namespace

bool has_dependence(std::span<const PackedAccess> accesses, const MemoryOpPair& pair, int passes) {
  for (std::size_t n = 0; n < accesses.size(); ++n) {
    const PackedAccess& early = accesses[n];
    const bool is_first = early.memory_op == pair.first;
    if (!is_first && early.memory_op != pair.second) continue;
    for (const PackedAccess& late : accesses.subspan(n + 1)) {
      if (late.memory_op != (is_first ? pair.second : pair.first)) continue;
      if (is_swapped(early, late, is_first ? pair.distance : -pair.distance, passes)) return true;
    }
  }
  return false;
}

bool rows_overlap(std::span<const PackedAccess> accesses, const MemoryOpPair& pair, int rows,
                  std::int64_t length) {
  for (const PackedAccess& first : accesses) {
    if (first.memory_op != pair.first) continue;
    for (const PackedAccess& second : accesses) {
      if (second.memory_op != pair.second) continue;
      const Range gap = second.bytes - first.bytes;
      for (std::int64_t row = 1 - rows; row < rows; ++row) {
        const std::int64_t shift = pair.distance - row * first.apart;
        if (row != 0 && can_cover({gap.lo + shift, gap.hi + shift}, first.along, length)) return true;
      }
    }
  }
  return false;
}

}  // namespace vcop::emu::jit
