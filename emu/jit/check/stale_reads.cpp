// Most loads are cleared at once, because their footprints meet no store's. Those of a kernel that works in
// place are cleared by walking the loops, with no data and no cycle model. That rests on two rules of a beat
// (docs/timing.md). A load's buffer is filled only when the load misses it, which depends on addresses alone.
// And the store buffer is emptied before it takes the stores of another iteration, so only the last two
// iterations that stored anything can have stores that are not in memory yet.

#include "emu/jit/check/stale_reads.hpp"

#include <algorithm>
#include <utility>

#include "emu/jit/check/footprint.hpp"
#include "emu/timing/pipeline.hpp"

namespace vcop::emu::jit {
namespace {

/// A longer walk would keep the caller from answering an interruption.
constexpr std::uint64_t longest_walk = 1 << 22;

bool is_span(const MemoryOp& memory_op) { return memory_op.kind == MemoryOp::Kind::Span; }

/// Follows the spans of one run through its loops.
class StoreWalk {
 public:
  StoreWalk(const CommandRun& run, std::span<const MemoryOp> memory_ops)
      : run_(*run.command, run.parameters) {
    for (const MemoryOp& memory_op : memory_ops) {
      if (!is_span(memory_op)) continue;
      (memory_op.writes ? stores_ : loads_)
          .push_back({run.command->body[memory_op.statement].instruction,
                      isa::Base::decode(run.parameters.pair(memory_op.base)), memory_op.agen->number,
                      memory_op.span(run.parameters), 1U << (&memory_op - memory_ops.data())});
    }
  }

  /// The loads that read a byte while silicon's view of it may lag.
  std::uint32_t endangered_loads() {
    std::uint32_t endangered = 0;
    for (; !run_.done; run_.end_iteration()) {
      for (Walker& load : loads_) {
        if (run_.happens(load.instruction) && reads_lagging_bytes(load)) endangered |= load.bit;
      }
      make_stores();
    }
    return endangered;
  }

 private:
  struct Walker {
    const isa::Instruction& instruction;
    isa::Base base;
    int agen;
    Range span;
    std::uint32_t bit;
    LoadBuffer buffer{};
    std::uint64_t lagging = 0;  ///< bit n is set if byte n of the buffer may lack a store

    /// The bytes of the buffer that lie in a range.
    std::uint64_t bytes_in(Range range) const {
      const Range held = common({range.lo - buffer.first, range.hi - buffer.first}, {0, isa::line_bytes - 1});
      return held.lo > held.hi ? 0 : (std::uint64_t{2} << held.hi) - (std::uint64_t{1} << held.lo);
    }
  };

  Range bytes_of(const Walker& walker) const {
    const isa::Address start = walker.base.at(run_.agens[walker.agen]);
    return {start + walker.span.lo, start + walker.span.hi};
  }

  bool reads_lagging_bytes(Walker& load) const {
    const Range bytes = bytes_of(load);
    if (load.buffer.holds(bytes.lo, static_cast<int>(bytes.hi - bytes.lo + 1))) {
      return (load.lagging & load.bytes_in(bytes)) != 0;
    }
    load.buffer = {.filled = true, .first = bytes.lo & -isa::Address{isa::bank_bytes}};
    load.lagging = 0;
    bool meets_a_store = false;
    for (const std::vector<Range>& stores : waiting_) {
      for (const Range stored : stores) {
        load.lagging |= load.bytes_in(stored);
        meets_a_store = meets_a_store || overlap(stored, bytes);
      }
    }
    return meets_a_store;
  }

  void make_stores() {
    bool is_first = true;
    for (const Walker& store : stores_) {
      if (!run_.happens(store.instruction)) continue;
      if (std::exchange(is_first, false)) {
        std::swap(waiting_[0], waiting_[1]);
        waiting_[1].clear();
      }
      waiting_[1].push_back(bytes_of(store));
      for (Walker& load : loads_) load.lagging |= load.bytes_in(waiting_[1].back());
    }
  }

  CommandRun run_;
  std::vector<Walker> loads_;
  std::vector<Walker> stores_;
  std::array<std::vector<Range>, 2> waiting_;  ///< the stores of the last two iterations that had any
};

}  // namespace

bool StaleReads::are_possible(const Context& context, std::span<const MemoryOp> memory_ops) {
  const CommandRun& run = context.run;
  std::array<Range, isa::max_loads + isa::max_stores> footprints;
  std::ranges::transform(memory_ops, footprints.begin(),
                         [&](const MemoryOp& memory_op) { return footprint_of(run, memory_op); });
  MemoryOpSet in_doubt = 0;
  for (std::size_t load = 0; load < memory_ops.size(); ++load) {
    // Bins count as a store. They bypass the store buffer and have no load buffer, so they are never stale.
    if (memory_ops[load].writes) continue;
    for (std::size_t store = 0; store < memory_ops.size(); ++store) {
      if (!memory_ops[store].writes || !overlap(footprints[load], footprints[store]) ||
          !context.log.wants(run.command->body[memory_ops[load].statement], base::Warning::StaleRead)) {
        continue;
      }
      if (!is_span(memory_ops[load]) || !is_span(memory_ops[store])) return true;
      in_doubt |= 1U << load;
    }
  }
  return in_doubt != 0 &&
         (run.parameters.iterations() > longest_walk || (endangered_loads(run, memory_ops) & in_doubt) != 0);
}

StaleReads::MemoryOpSet StaleReads::endangered_loads(const CommandRun& run,
                                                     std::span<const MemoryOp> memory_ops) {
  std::vector<std::int64_t> numbers(isa::loop_count);
  for (int loop = 0; loop < isa::loop_count; ++loop) numbers[loop] = run.parameters.trips(loop);
  for (const MemoryOp& memory_op : memory_ops) {
    if (!is_span(memory_op)) continue;
    const Range span = memory_op.span(run.parameters);
    const auto& increments = run.increments[memory_op.agen->number];
    numbers.insert(numbers.end(), {run.parameters.pair(memory_op.base), span.lo, span.hi});
    numbers.insert(numbers.end(), increments.begin(), increments.end());
  }
  if (known_.size() == capacity) known_.clear();
  const auto [entry, is_new] = known_.try_emplace({run.command, std::move(numbers)});
  if (is_new) entry->second = StoreWalk(run, memory_ops).endangered_loads();
  return entry->second;
}

}  // namespace vcop::emu::jit
