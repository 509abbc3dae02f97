// Liveness is the usual backward dataflow analysis. A command has no branches, but its inits, copies and
// stores have conditions, so the analysis tells iterations apart by all that a condition can test: how many
// of the innermost counters are on their first trip, and how many on their last. An iteration in which n are
// on their last is followed by one in which n are on their first. Each vector has a bit for each such phase.

#include "kernelc/codegen/liveness.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <span>

#include "isa/table.hpp"
#include "kernelc/codegen/loads.hpp"
#include "kernelc/codegen/refusals.hpp"

namespace vcop::kernelc {
namespace {

/// A set of phases. `first` and `last` each count from 0 to isa::loop_count.
using Phases = std::uint32_t;
constexpr int phase_side = isa::loop_count + 1;
constexpr Phases every_phase = (Phases{1} << phase_side * phase_side) - 1;

constexpr Phases phases_with_first(int first) {
  return ((Phases{1} << phase_side) - 1) << first * phase_side;
}
constexpr Phases phases_with_last(int last) {
  Phases phases = 0;
  for (int first = 0; first < phase_side; ++first) phases |= Phases{1} << (first * phase_side + last);
  return phases;
}
constexpr Phases first_iteration = phases_with_first(isa::loop_count);
constexpr Phases last_iteration = phases_with_last(isa::loop_count);

Phases phases_where(isa::Condition when) {
  Phases phases = 0;
  for (int n = isa::loop_count - first_loop_tested(when); n < phase_side; ++n) {
    phases |= suits_init(when) ? phases_with_first(n) : phases_with_last(n);
  }
  return phases;
}

/// The phases in which a statement is sure to run.
Phases phases_of(const ir::Statement& statement) {
  return std::visit(
      isa::Overloaded{
          [](const ir::Load& load) { return load.loops_out == 0 ? every_phase : first_iteration; },
          [](const auto& action) {
            if constexpr (requires { action.instruction.when; }) {
              return phases_where(action.instruction.when);
            } else {
              return every_phase;
            }
          },
      },
      statement.action);
}

bool is_opcode(const ir::Statement& statement, isa::Opcode opcode) {
  const auto* operation = std::get_if<ir::Operation>(&statement.action);
  return operation != nullptr && operation->instruction.opcode == opcode;
}

class CommandAnalysis {
 public:
  CommandAnalysis(const ir::Command& command, const VectorSet& out, const Assumptions& assumptions)
      : repeats_(command.frame.most_runs.has_value()) {
    for (const ir::Statement& statement : command.body) {
      effects_.push_back({&statement, stage_of(statement), phases_of(statement), vectors_read(statement),
                          vectors_written(statement)});
      if (is_opcode(statement, isa::Opcode::ExitNz)) exits_ = every_phase;
    }
    std::ranges::stable_sort(effects_, {}, &Effect::stage);
    std::ranges::reverse(effects_);
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      if (is_missing(command, loop) || (assumptions.single_trips_stay && last_trip(command, loop).is(0))) {
        const int inside = isa::loop_count - 1 - loop;
        possible_ &= ~(phases_with_first(inside) | phases_with_last(inside));
      }
    }
    result_.out = out;
  }

  /// Gives the liveness, and in `in` the vectors that are live before the command.
  Liveness run(VectorSet& in) && {
    LiveMap at_top;
    for (LiveMap next = iterate(at_top); next != at_top; next = iterate(at_top)) at_top = std::move(next);
    in.clear();
    for (const auto& [vector, phases] : at_top) {
      if ((phases & first_iteration) != 0) in.insert(vector);
      if (phases_before(phases) != 0) result_.carried.insert(vector);
    }
    return std::move(result_);
  }

 private:
  using LiveMap = std::map<ir::VectorId, Phases>;

  struct Effect {
    const ir::Statement* statement;
    isa::Stage stage;
    Phases phases;
    std::vector<ir::VectorId> reads;
    std::vector<ir::VectorId> writes;
  };

  /// The phases that one of `next` can follow.
  Phases phases_before(Phases next) const {
    Phases phases = repeats_ && (next & first_iteration) != 0 ? exits_ : 0;
    for (int n = 0; n < isa::loop_count; ++n) {
      if ((next & phases_with_first(n)) != 0) phases |= phases_with_last(n);
    }
    return phases & possible_;
  }

  /// What is live at the top of an iteration, given what is live at the top of the next.
  LiveMap iterate(const LiveMap& next) {
    LiveMap live;
    for (const auto& [vector, phases] : next) live[vector] = phases_before(phases);
    for (const ir::VectorId vector : result_.out) live[vector] |= exits_ & possible_;
    // If a load turns out to be skipped, the next iteration reads what this one left in its vector.
    for (const Effect& effect : effects_) {
      if (effect.stage != isa::Stage::Load || effect.phases != every_phase) continue;
      for (const ir::VectorId vector : effect.writes) live[vector] |= possible_ & ~last_iteration;
    }

    for (const Effect& effect : effects_) step_back(effect, live);
    std::erase_if(live, [](const auto& entry) { return entry.second == 0; });
    return live;
  }

  void step_back(const Effect& effect, LiveMap& live) {
    std::span reads = effect.reads;
    if (is_opcode(*effect.statement, isa::Opcode::Cmov)) {
      reads = reads.first(1);
      if ((live[effect.writes[0]] & ~effect.phases) != 0) result_.partial_copies.insert(effect.statement);
    }
    for (const ir::VectorId vector : effect.writes) {
      if (precedes_operations(effect.stage) && live[vector] != 0) result_.after_setup.insert(vector);
      live[vector] &= ~effect.phases;
    }
    for (const ir::VectorId vector : reads) live[vector] |= effect.phases & possible_;
  }

  std::vector<Effect> effects_;  ///< the last to run first
  bool repeats_;
  Phases possible_ = every_phase;
  Phases exits_ = last_iteration;  ///< those after which the command may end
  Liveness result_;
};

void append(std::vector<ir::VectorId>& vectors, std::optional<ir::VectorId> vector) {
  if (vector) vectors.push_back(*vector);
}

VectorSet named_vectors(const ir::Kernel& kernel) {
  VectorSet named;
  const auto is_named = [&](ir::VectorId vector) { return kernel.vectors[vector].named.has_value(); };
  if (std::ranges::none_of(kernel.vectors, [](const ir::Vector& v) { return v.named.has_value(); })) {
    return named;
  }
  for (const ir::Command& command : kernel.commands) {
    for (const ir::Statement& statement : command.body) {
      std::ranges::copy_if(vectors_read(statement), std::inserter(named, named.end()), is_named);
      std::ranges::copy_if(vectors_written(statement), std::inserter(named, named.end()), is_named);
    }
  }
  return named;
}

}  // namespace

std::vector<ir::VectorId> vectors_read(const ir::Statement& statement) {
  std::vector<ir::VectorId> vectors;
  std::visit(isa::Overloaded{
                 [&](const ir::Lookup& lookup) { vectors = {lookup.index}; },
                 [&](const ir::HistogramUpdate& update) { vectors = {update.index, update.weight}; },
                 [&](const ir::Operation& operation) {
                   const isa::OperationInfo& row = info(operation.instruction.opcode);
                   for (int n = 0; n < row.operand_count(); ++n) {
                     if (reads(row.roles[n])) vectors.push_back(operation.operands[n]);
                   }
                 },
                 [&](const ir::Store& store) {
                   vectors = {store.source};
                   for (const auto& other : {store.second, store.predicate, store.offsets}) {
                     append(vectors, other);
                   }
                 },
                 [](const auto& /*setter*/) {},
             },
             statement.action);
  return vectors;
}

std::vector<ir::VectorId> vectors_written(const ir::Statement& statement) {
  std::vector<ir::VectorId> vectors;
  std::visit(isa::Overloaded{
                 [&](const ir::Operation& operation) {
                   const isa::OperationInfo& row = info(operation.instruction.opcode);
                   for (int n = 0; n < row.operand_count(); ++n) {
                     if (!writes(row.roles[n])) continue;
                     vectors.push_back(operation.results[n].value_or(operation.operands[n]));
                   }
                 },
                 [&](const ir::Init& init) { vectors = {init.target}; },
                 [&](const ir::Load& load) {
                   vectors = {load.target};
                   append(vectors, load.second);
                 },
                 [&](const auto& action) {
                   if constexpr (requires { action.result; }) vectors = {action.result};
                 },
             },
             statement.action);
  return vectors;
}

isa::Stage stage_of(const ir::Statement& statement) {
  return std::visit(isa::Overloaded{
                        [](const isa::Agen&) { return isa::Stage::Setup; },
                        [](const ir::Init&) { return isa::Stage::Setup; },
                        [](const ir::Load&) { return isa::Stage::Load; },
                        [](const ir::Store&) { return isa::Stage::Store; },
                        [](const auto&) { return isa::Stage::Operate; },
                    },
                    statement.action);
}

KernelLiveness analyse_liveness(const ir::Kernel& kernel, const Assumptions& assumptions) {
  // A vector is live only from the first command that sets it. Earlier kernels set the named ones.
  std::vector<std::size_t> commands_before_set(kernel.vectors.size(), kernel.commands.size());
  for (std::size_t n = kernel.commands.size(); n-- > 0;) {
    for (const ir::Statement& statement : kernel.commands[n].body) {
      for (const ir::VectorId vector : vectors_written(statement)) commands_before_set[vector] = n;
    }
  }

  KernelLiveness result{.in = named_vectors(kernel),
                        .commands = std::vector<Liveness>(kernel.commands.size())};
  VectorSet& live = result.in;
  std::erase_if(live, [&](ir::VectorId vector) {
    return (assumptions.dead_at_end & set_of(*kernel.vectors[vector].named)) != 0;
  });
  for (std::size_t n = kernel.commands.size(); n-- > 0;) {
    if (live.size() > isa::vector_count) {
      throw too_many_live(kernel, {live.begin(), live.end()}, kernel.commands[n].frame.command.span,
                          "after this nest");
    }
    Liveness& liveness = result.commands[n];
    liveness = CommandAnalysis(kernel.commands[n], live, assumptions).run(live);
    for (const ir::VectorId vector : live) {
      if (!kernel.vectors[vector].named && commands_before_set[vector] >= n) liveness.unset.insert(vector);
    }
    std::erase_if(live, [&](ir::VectorId vector) { return liveness.unset.contains(vector); });
  }
  return result;
}

isa::VRegSet named_registers(const ir::Kernel& kernel) {
  isa::VRegSet registers = 0;
  for (const ir::VectorId vector : named_vectors(kernel)) registers |= set_of(*kernel.vectors[vector].named);
  return registers;
}

}  // namespace vcop::kernelc
