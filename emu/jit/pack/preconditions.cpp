#include "emu/jit/pack/preconditions.hpp"

#include <cstring>

#include "emu/jit/loop_strides.hpp"

namespace vcop::emu::jit {

bool Packing::has_strides_of(const CommandRun& run) const {
  return along == loop_strides_of(run, row) && (!is_across_rows() || apart == loop_strides_of(run, loop));
}

bool Preconditions::allow(const Packing& packing) const {
  if (run().parameters.trips(packing.row) < packing.shortest_row) return false;
  for (int store = 0; store < std::ssize(memory_ops_); ++store) {
    if ((packing.written >> store & 1) == 0) continue;
    if (!(packing.is_across_rows() ? allow_across_rows(packing, store) : allow_along_row(packing, store)))
      return false;
  }
  return true;
}

// Memory ops are in the order of the body, so every load comes before every store.

bool Preconditions::allow_along_row(const Packing& packing, int store) const {
  for (int other = 0; other < store; ++other) {
    if (((packing.read | packing.written) >> other & 1) == 0 || !overlap(touched(store), touched(other)))
      continue;
    const std::optional<MemoryOpPair> both = pair(store, other);
    if (!both || has_dependence(packing.accesses, *both, packing.passes)) return false;
  }
  return true;
}

/// Loads are made early by the handover, and again by the ordinary body, so no store may come near any.
bool Preconditions::allow_across_rows(const Packing& packing, int store) const {
  for (int other = 0; other <= store; ++other) {
    if (!overlap(touched(store), touched(other))) continue;
    if (!memory_ops_[other].writes) return false;
    if ((packing.written >> other & 1) == 0) continue;
    const std::optional<MemoryOpPair> both = pair(store, other);
    if (!both || rows_overlap(packing.accesses, *both, packing.passes, run().parameters.trips(packing.row)))
      return false;
  }
  return true;
}

bool Preconditions::copy_table(const PackedLookup& lookup, ShuffleTable& table) const {
  for (int n = 0; n < std::ssize(memory_ops_); ++n) {
    if (memory_ops_[n].writes && overlap(touched(n), touched(lookup.memory_op))) return false;
  }
  // A line holds 4 entries of each table, so it equals itself 4 bytes on just when the tables agree.
  constexpr int column = isa::line_bytes / isa::lane_count;
  const std::uint8_t* tables = context_.machine.memory.bytes().data() + address(lookup.memory_op);
  ShuffleTable::Entries entries{};
  for (std::int64_t n = lookup.entries.lo / column; n <= lookup.entries.hi / column; ++n) {
    const std::uint8_t* line = tables + n * isa::line_bytes;
    if (std::memcmp(line, line + column, isa::line_bytes - column) != 0) return false;
    std::memcpy(&entries[n * column], line, column);
  }
  table = ShuffleTable::of(entries);
  return true;
}

std::optional<MemoryOpPair> Preconditions::pair(int first, int second) const {
  if (run().increments[agen(first)] != run().increments[agen(second)]) return std::nullopt;
  return MemoryOpPair{first, second, address(second) - address(first)};
}

std::int64_t Preconditions::address(int n) const {
  const MemoryOpPlan& memory_op = plan_.memory_ops[n];
  return memory_op.safe_range.physical_of(memory_op.base.address + run().agens[agen(n)]);
}

Range Preconditions::touched(int n) const {
  const MemoryOpPlan& memory_op = plan_.memory_ops[n];
  const std::int64_t shift = memory_op.safe_range.physical_start - memory_op.safe_range.addresses.lo;
  return {memory_op.touched.lo + shift, memory_op.touched.hi + shift};
}

}  // namespace vcop::emu::jit
