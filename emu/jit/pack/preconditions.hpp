// What a packed loop needs of a run, and can only be tested as the run starts.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "emu/jit/pack/dependence.hpp"
#include "emu/jit/pack/packed_work.hpp"
#include "emu/jit/plan.hpp"

namespace vcop::emu::jit {

/// What a caller must know of a packed loop.
struct Packing {
  int passes = 0;
  int row = 0;           ///< the innermost loop that remains
  int loop = 0;          ///< whose counter the passes in a register differ in
  LoopStrides along{};   ///< of `row`
  LoopStrides apart{};   ///< of `loop`
  int shortest_row = 1;  ///< in passes
  std::vector<PackedAccess> accesses{};
  unsigned read = 0;     ///< bit n is set if memory op n reads in the packed loop
  unsigned written = 0;  ///< or writes
  std::optional<PackedLookup> lookup{};

  bool is_across_rows() const { return loop != row; }
  bool has_strides_of(const CommandRun& run) const;
};

/// One call of compiled code, as a packed loop sees it.
class Preconditions {
 public:
  Preconditions(const Context& context, std::span<const MemoryOp> memory_ops, const Plan& plan)
      : context_(context), memory_ops_(memory_ops), plan_(plan) {}

  const CommandRun& run() const { return context_.run; }
  /// Whether the rows are long enough, and the accesses far enough apart.
  bool allow(const Packing& packing) const;
  /// Returns false if the 8 tables differ, or if a store may change them.
  bool copy_table(const PackedLookup& lookup, ShuffleTable& table) const;

 private:
  bool allow_along_row(const Packing& packing, int store) const;
  bool allow_across_rows(const Packing& packing, int store) const;
  /// None unless the two move together, and so stay a known distance apart.
  std::optional<MemoryOpPair> pair(int first, int second) const;
  int agen(int n) const { return memory_ops_[n].agen->number; }
  // These two are physical.
  std::int64_t address(int n) const;
  Range touched(int n) const;

  const Context& context_;
  std::span<const MemoryOp> memory_ops_;
  const Plan& plan_;
};

}  // namespace vcop::emu::jit
