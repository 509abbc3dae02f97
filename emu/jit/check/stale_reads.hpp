// Rules out `stale-read` for a whole run, from its addresses alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "emu/context.hpp"
#include "emu/jit/memory_op.hpp"

namespace vcop::emu::jit {

/// Compiled code cannot test for `stale-read`, which depends on the stores and the cycles of earlier
/// iterations. So it takes a checked run only if no load can meet a store that silicon would still be
/// holding.
class StaleReads {
 public:
  /// False if the run can raise no `stale-read` that is wanted. The answer is the same at any point of a run.
  bool are_possible(const Context& context, std::span<const MemoryOp> memory_ops);

 private:
  /// Bit n stands for memory op n.
  using MemoryOpSet = std::uint32_t;
  /// A command, and all that the addresses of a run of it depend on.
  using Signature = std::pair<const isa::Command*, std::vector<std::int64_t>>;
  static constexpr std::size_t capacity = 4096;

  MemoryOpSet endangered_loads(const CommandRun& run, std::span<const MemoryOp> memory_ops);

  std::map<Signature, MemoryOpSet> known_;
};

}  // namespace vcop::emu::jit
