#include "emu/jit/pack/preconditions.hpp"

#include <cstring>
#include <vector>

namespace vcop::emu::jit {
namespace {

class Preconditions {
 public:
  Preconditions(const Context& context, const CommandSummary& summary, const Plan& plan)
      : context_(context), memory_ops_(summary.memory_ops), plan_(plan) {}

  /// The dependence test between different memory ops. Two that may touch the same bytes pass it only if they
  /// move together, and so stay a known distance apart.
  bool are_independent(const Packing& packing) const {
    const auto& increments = context_.run.increments;
    for (int store = 0; store < std::ssize(memory_ops_); ++store) {
      if ((packing.written >> store & 1) == 0) continue;
      // Memory ops are in the order of the body, so every load comes before every store.
      for (int other = 0; other < store; ++other) {
        if (((packing.read | packing.written) >> other & 1) == 0 || !overlap(touched(store), touched(other)))
          continue;
        if (increments[agen(store)] != increments[agen(other)] ||
            has_dependence(packing.accesses, {store, other, address(other) - address(store)},
                           packing.passes)) {
          return false;
        }
      }
    }
    return true;
  }

  /// Returns false if the 8 tables differ, or if a store may change them.
  bool copy_table(const PackedLookup& lookup, ShuffleTable& table) const {
    for (int n = 0; n < std::ssize(memory_ops_); ++n) {
      if (memory_ops_[n].writes && overlap(touched(n), touched(lookup.memory_op))) return false;
    }
    // A line holds 4 entries of each table, so it equals itself 4 bytes on just when the tables agree.
    constexpr int column = isa::line_bytes / isa::lane_count;
    ShuffleTable::Entries entries{};
    for (std::int64_t n = lookup.entries.lo / column; n <= lookup.entries.hi / column; ++n) {
      const std::uint8_t* line =
          &context_.machine.memory.bytes()[address(lookup.memory_op) + n * isa::line_bytes];
      if (std::memcmp(line, line + column, isa::line_bytes - column) != 0) return false;
      std::memcpy(&entries[n * column], line, column);
    }
    table = ShuffleTable::of(entries);
    return true;
  }

 private:
  int agen(int n) const { return memory_ops_[n].agen->number; }
  /// These two are physical.
  std::int64_t address(int n) const {
    const MemoryOpPlan& memory_op = plan_.memory_ops[n];
    return memory_op.safe_range.physical_of(memory_op.base.address + context_.run.agens[agen(n)]);
  }
  Range touched(int n) const {
    const MemoryOpPlan& memory_op = plan_.memory_ops[n];
    const std::int64_t shift = memory_op.safe_range.physical_start - memory_op.safe_range.addresses.lo;
    return {memory_op.touched.lo + shift, memory_op.touched.hi + shift};
  }

  const Context& context_;
  const std::vector<MemoryOp>& memory_ops_;
  const Plan& plan_;
};

}  // namespace

bool prepare_packed_loop(const Packing& packing, const Context& context, const CommandSummary& summary,
                         const Plan& plan, CallFrame& frame) {
  const Preconditions run(context, summary, plan);
  return run.are_independent(packing) && (!packing.lookup || run.copy_table(*packing.lookup, frame.table));
}

}  // namespace vcop::emu::jit
