#include "emu/jit/pack/packing.hpp"

#include <algorithm>
#include <utility>

#include "emu/jit/loop_strides.hpp"
#include "emu/jit/pack/across_rows.hpp"
#include "emu/jit/pack/along_row.hpp"

namespace vcop::emu::jit {
namespace {

/// Rows that are left over run in the ordinary body, so packing across rows is second best if they are more
/// than one in this many.
constexpr int rows_per_leftover = 8;

/// One direction in which to pack.
struct Candidate {
  PackedWork work;
  Packing packing;
  int scattered = 0;  ///< the accesses whose passes would be fetched or put one by one
};

/// `loop` is the row, or the loop of the rows.
std::optional<Candidate> candidate_for(const Routine& routine, const CommandRun& run, int loop) {
  std::optional<PackedWork> work = find_packed_work(routine, loop);
  if (!work) return std::nullopt;
  Candidate candidate{std::move(*work), {.row = routine.row(), .loop = loop}};
  Packing& packing = candidate.packing;
  packing.along = loop_strides_of(run, routine.row());
  packing.apart = loop_strides_of(run, loop);
  packing.lookup = candidate.work.lookup;
  for (NodeId id = 0; id < routine.body.size(); ++id) {
    const Node& node = routine.body[id];
    if (!candidate.work.needed[id] || !accesses_memory(node.op) || node.op == Op::Gather) continue;
    const Target& target = node.target;
    const std::int64_t first = target.travel + node.number;
    const int bytes = base::size_of(target.type) * (node.op == Op::Replicate ? 1 : target.lanes);
    const std::int32_t apart = stride_of(routine, packing.apart, target);
    packing.accesses.push_back({.memory_op = target.memory_op,
                                .writes = node.op == Op::Store,
                                .bytes = {first, first + bytes - 1},
                                .along = stride_of(routine, packing.along, target),
                                .apart = apart});
    (node.op == Op::Store ? packing.written : packing.read) |= 1U << target.memory_op;
    if (apart != 0 && (node.op == Op::Replicate || apart != bytes)) ++candidate.scattered;
  }
  return candidate;
}

bool depends_on_itself(const Packing& packing) {
  for (int n = 0; n < max_memory_ops; ++n) {
    if ((packing.written >> n & 1) != 0 && has_dependence(packing.accesses, {n, n, 0}, packing.passes))
      return true;
  }
  return false;
}

class Chooser {
 public:
  Chooser(Routine& routine, const Preconditions& present, HostSupport supports)
      : routine_(routine), present_(present), supports_(supports) {
    along_ = candidate_for(routine, present.run(), routine.row());
    if (const std::optional<int> loop = routine.loop_of_rows())
      across_ = candidate_for(routine, present.run(), *loop);
  }

  std::optional<Packing> choose() {
    for (const int passes : {4, 2}) {
      const bool across_first = prefers_across(passes);
      if (across_first && try_across(passes)) return std::move(across_->packing);
      if (try_along(passes)) return std::move(along_->packing);
      if (!across_first && try_across(passes)) return std::move(across_->packing);
    }
    return std::nullopt;
  }

 private:
  std::int64_t rows() const { return present_.run().parameters.trips(across_->packing.loop); }

  bool prefers_across(int passes) const {
    return along_ && across_ && across_->scattered < along_->scattered &&
           rows() % passes * rows_per_leftover <= rows();
  }

  bool try_along(int passes) {
    if (!along_) return false;
    Packing& packing = along_->packing;
    packing.passes = passes;
    if (depends_on_itself(packing)) return false;
    routine_.packed_loop = pack_along_row(routine_, along_->work, {passes, supports_}, packing.along);
    return routine_.packed_loop.has_value();
  }

  bool try_across(int passes) {
    if (!across_ || rows() < passes) return false;
    Packing& packing = across_->packing;
    packing.passes = passes;
    if (!present_.allow(packing)) return false;
    routine_.packed_rows =
        pack_across_rows(routine_, across_->work, {passes, supports_}, packing.along, packing.apart);
    if (routine_.packed_rows) packing.shortest_row = routine_.packed_rows->shortest_row;
    return routine_.packed_rows.has_value();
  }

  Routine& routine_;
  const Preconditions& present_;
  HostSupport supports_;
  std::optional<Candidate> along_;
  std::optional<Candidate> across_;
};

}  // namespace

std::optional<Packing> pack(Routine& routine, const Preconditions& present, HostSupport supports) {
  return Chooser(routine, present, supports).choose();
}

}  // namespace vcop::emu::jit
