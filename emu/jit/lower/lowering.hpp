#pragma once

// The state of lowering one graph: which value each register holds, and where in the unrolled loops it is.

#include <array>
#include <optional>

#include "emu/jit/ir/builder.hpp"
#include "emu/jit/lower/range_analysis.hpp"

namespace vcop::emu::jit {

using VariableRanges = std::array<Range, isa::vector_count>;

class Lowering {
 public:
  /// `trips` is as in SpecializationKey, which may ask for more unrolling than this.
  Lowering(const CompileRequest& to_compile, Premises& relied_on,
           std::array<std::uint8_t, isa::loop_count> trips, bool exits_mid_row,
           const VariableRanges& variables);

  const CompileRequest& request;
  Premises& premises;
  const bool can_exit_mid_row;  ///< see Routine
  Builder build;

  Vec read(isa::VReg v);
  void write(isa::VReg v, Vec value);
  /// Makes a value the register's result, whatever it holds.
  void save(isa::VReg v, Vec value);
  /// The Variable of a register that was read before it was written; else an empty handle.
  Vec variable(isa::VReg v) const { return variables_[v.number]; }
  isa::VRegSet written() const { return written_; }

  Range assume(Fact fact);
  Vec parameter(isa::PReg p, base::ElementType type);
  Vec counter(int loop);
  /// The loops that remain loops.
  LoopSet loops() const;
  /// The remaining loops that decide whether a condition holds; none if the unrolled ones rule it out.
  std::optional<LoopSet> loops_deciding(isa::Condition when) const;
  /// A mask that is set when the condition holds.
  Vec holds(isa::Condition when);

  /// Moves on to the next iteration of the unrolled loops, and gives the one that stepped.
  std::optional<int> step();
  /// The unrolled iterations so far, the present one included.
  int iterations() const { return iterations_; }
  std::int32_t travel(isa::AReg agen) const { return travel_[agen.number]; }

  /// Gives the iteration to the reference engine if any lane is set. It must come before every effect.
  void leave_if(Vec mask);
  void leave() { leave_if(build.constant(-1)); }
  /// Whether anything lowered so far can stop the routine in the middle of a row.
  bool stops() const { return stops_; }
  void note_stop() { stops_ = true; }

  /// VEXITNZ, which takes effect once the iteration can no longer be abandoned.
  std::array<Vec, 2> exits;

 private:
  std::array<std::uint8_t, isa::loop_count> trips_;
  const VariableRanges& variable_ranges_;
  std::array<Vec, isa::vector_count> variables_;
  std::array<Vec, isa::vector_count> registers_;
  isa::VRegSet written_ = 0;
  std::array<int, isa::loop_count> counters_{};
  std::array<std::int32_t, isa::agen_count> travel_{};
  int iterations_ = 1;
  bool stops_ = false;
};

inline Vec wrap(Vec value) { return as_signed(value, isa::lane_bits); }
/// Rounding is exact: it does not wrap.
Vec rounded(Vec value, Vec shift);
Vec scaled(Vec value, isa::Scale scale);
/// Whether the RND_SAT word in `p` is not a bad parameter.
bool is_sound(const Lowering& lowering, isa::PReg p);
/// Rounds and saturates by a sound word.
Vec conditioned(Lowering& lowering, Vec value, isa::PReg p, base::ElementType type);

}  // namespace vcop::emu::jit
