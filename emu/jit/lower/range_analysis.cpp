// Range analysis: a fixed point over the loops, by abstract interpretation on intervals.
//
// Lowering gives each node an interval as it makes it, so a straight line of code needs no analysis of its
// own. The difficulty is a register that the body reads before it writes, and so carries from one pass to the
// next. Each starts with a seed: the values that it has on entry, or gets from the inits and loads at the
// heads of the loops. The body is lowered with those ranges. If a pass can leave a register outside its
// range, the range is widened and the body is lowered again, until nothing grows. An accumulator would grow
// for ever, so its range is worked out directly: the seed, plus what one pass adds times the passes until a
// head sets it again. Any other range that keeps growing jumps to 32 bits and then to 40, which bounds the
// number of rounds. The graph of the last round is the one that is compiled.

#include "emu/jit/lower/range_analysis.hpp"

#include <algorithm>

#include "emu/jit/ir/accumulator_range.hpp"
#include "emu/jit/ir/epilogue.hpp"
#include "emu/jit/lower/iteration.hpp"

namespace vcop::emu::jit {
namespace {

constexpr Range any_lane = Range::of_bits(isa::lane_bits);
/// How often a range may grow before it jumps to 32 bits, and then to 40. Rows that move from register to
/// register settle well within this.
constexpr int max_widenings = 3;

using Trips = std::array<std::uint8_t, isa::loop_count>;

bool contains(isa::VRegSet set, isa::VReg v) { return (set & isa::set_of(v)) != 0; }

class RangeAnalysis {
 public:
  RangeAnalysis(const CompileRequest& request, Trips trips, bool can_exit_mid_row)
      : request_(request), trips_(trips), can_exit_mid_row_(can_exit_mid_row) {}

  /// Returns nothing if the routine may have to stop in the middle of a row, and was not lowered for that.
  /// The caller then lowers it again, without unrolling.
  std::optional<Lowered> run() {
    lower_heads();
    seed();
    do {
      lowered_.premises.reaches = head_reaches_;
      body_.emplace(request_, lowered_.premises, trips_, can_exit_mid_row_, ranges_);
      lower_body(*body_);
    } while (widen());
    const bool stops =
        body_->stops() || std::ranges::any_of(heads_, [](auto& head) { return head && head->stops(); });
    if (stops && !can_exit_mid_row_) return std::nullopt;
    close_body();
    close_heads();
    describe();
    return std::move(lowered_);
  }

 private:
  template <class Visit>
  static void for_each_register(Visit visit) {
    for (int n = 0; n < isa::vector_count; ++n) visit(isa::VReg(n));
  }

  std::optional<Lowering>& head(int level) { return heads_[level - CallFrame::first_level]; }

  void lower_heads() {
    for (int level = CallFrame::first_level; level < isa::loop_count; ++level) {
      if (level == CallFrame::first_level ? !request_.key.at_first_iteration : trips_[level] != 0) continue;
      lower_head(head(level).emplace(request_, lowered_.premises, trips_, can_exit_mid_row_, ranges_), level);
      set_by_heads_ |= head(level)->written();
    }
    head_reaches_ = lowered_.premises.reaches;
  }

  bool enters(isa::VReg v) {
    return !request_.key.at_first_iteration || !contains(head(CallFrame::first_level)->written(), v);
  }

  /// What each register holds when the body has not carried it over.
  void seed() {
    for_each_register([&](isa::VReg v) {
      std::optional<Range> range;
      if (enters(v)) range = request_.facts[Fact::of(v).index];
      for (std::optional<Lowering>& lowering : heads_) {
        if (!lowering || !contains(lowering->written(), v)) continue;
        range = hull(range.value_or(lowering->read(v).range()), lowering->read(v).range());
      }
      seeds_[v.number] = ranges_[v.number] = *range;
    });
  }

  /// The most passes between two times that a head sets the register.
  std::int64_t lifetime(isa::VReg v) {
    Range passes = Range::only(1);
    bool carried = false;
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      if (trips_[loop] != 0) continue;
      carried = carried || !contains(head(loop)->written(), v);
      if (carried) passes = passes * Range::only(body_->assume(Fact::of_loop(loop)).hi + 1);
      passes = Range::only(passes.hi);
    }
    return passes.hi;
  }

  /// All that a register may hold as a pass begins, if the present ranges hold in the passes before.
  Range implied_range(isa::VReg v) {
    const Vec result = body_->read(v);
    const Range plain = hull(seeds_[v.number], result.range());
    if (ranges_[v.number].contains(plain)) return plain;
    const std::optional<Range> step =
        accumulator_step(body_->build.graph(), body_->variable(v).id, result.id);
    return step ? common(seeds_[v.number] + *step * Range{0, lifetime(v) - 1}, any_lane) : plain;
  }

  bool is_carried(isa::VReg v) const { return body_->variable(v) && contains(body_->written(), v); }

  /// Widens the range of each carried register to what a pass may leave in it. Returns whether any grew.
  bool widen() {
    bool grew = false;
    for_each_register([&](isa::VReg v) {
      if (!is_carried(v)) return;
      Range& range = ranges_[v.number];
      const Range implied = implied_range(v);
      if (range.contains(implied)) return;
      range = hull(range, implied);
      if (++growths_[v.number] > max_widenings) range = range.is_narrow() ? Range::of_bits(32) : any_lane;
      grew = true;
    });
    return grew;
  }

  void close_body() {
    std::array<Vec, isa::vector_count> results;
    for_each_register([&](isa::VReg v) {
      if (contains(body_->written() | set_by_heads_, v)) results[v.number] = body_->read(v);
    });
    for_each_register([&](isa::VReg v) {
      if (is_carried(v)) assign(*body_, v);
    });
    for_each_register([&](isa::VReg v) {
      if (results[v.number]) body_->save(v, results[v.number]);
    });
  }

  void assign(Lowering& lowering, isa::VReg v) {
    if (!ranges_[v.number].is_constant()) {
      lowering.build.make(Op::Assign, ranges_[v.number], {lowering.read(v)}, v.number);
    }
  }

  void close_heads() {
    for (std::optional<Lowering>& lowering : heads_) {
      for_each_register([&](isa::VReg v) {
        if (lowering && contains(lowering->written(), v) && body_->variable(v)) assign(*lowering, v);
      });
    }
  }

  void describe() {
    for_each_register([&](isa::VReg v) {
      if (!body_->variable(v) || !enters(v)) return;
      // A range that the body keeps to serves for any value in it, such as the one that the last tile left.
      const Range range = ranges_[v.number];
      const Fact entry = Fact::of(v);
      lowered_.premises.facts[entry.index] =
          range.contains(body_->read(v).range()) ? range : request_.facts[entry.index];
      lowered_.linkage.inputs |= isa::set_of(v);
      if (!range.fits_word()) lowered_.linkage.wide_inputs |= isa::set_of(v);
    });
    Routine& routine = lowered_.routine;
    routine.loops = lowered_.linkage.loops = body_->loops();
    lowered_.linkage.iterations_per_pass = body_->iterations();
    routine.can_exit_mid_row = can_exit_mid_row_;
    routine.body = body_->build.take();
    choose_widths(routine.body);
    if (!can_exit_mid_row_) gather_epilogue(routine.body);
    for (std::size_t n = 0; n < heads_.size(); ++n) {
      if (heads_[n]) routine.heads[n] = heads_[n]->build.take();
      choose_widths(routine.heads[n]);
    }
    for (const Node& node : routine.body.nodes) {
      if (node.op != Op::Save) continue;
      lowered_.linkage.results |= 1U << node.number;
      if (node.wide) lowered_.linkage.wide_results |= 1U << node.number;
    }
  }

  const CompileRequest& request_;
  Trips trips_;
  bool can_exit_mid_row_;
  Lowered lowered_;
  std::array<std::optional<Lowering>, isa::loop_count + 1> heads_;
  decltype(Premises::reaches) head_reaches_;
  isa::VRegSet set_by_heads_ = 0;
  std::optional<Lowering> body_;
  VariableRanges seeds_{};
  VariableRanges ranges_{};
  std::array<int, isa::vector_count> growths_{};
};

/// Undoes unrolling, for a routine that must be able to stop between any two iterations.
Trips rolled(Trips trips) {
  std::ranges::replace_if(trips, [](int count) { return count > 1; }, 0);
  return trips;
}

}  // namespace

Lowered lower(const CompileRequest& request) {
  std::optional<Lowered> lowered;
  if (!request.key.stops_anywhere) lowered = RangeAnalysis(request, request.key.trips, false).run();
  if (!lowered) lowered = RangeAnalysis(request, rolled(request.key.trips), true).run();

  Routine& routine = lowered->routine;
  routine.at_first_iteration = request.key.at_first_iteration;
  routine.exits = request.command.can_exit_early();
  routine.moves = request.key.moves;
  for (std::size_t n = 0; n < request.memory_ops.size(); ++n) {
    const MemoryOpKey& key = request.key.memory_ops[n];
    routine.memory_ops.push_back(
        {request.memory_ops[n].agen, key.circular_code == 0 ? 0 : (512 << key.circular_code) - 1});
    routine.tapped_masks += key.tapped ? 1 : 0;
    routine.tapped_lanes += key.tapped_lanes ? 1 : 0;
  }
  return std::move(*lowered);
}

}  // namespace vcop::emu::jit
