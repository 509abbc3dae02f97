#include "kernelc/codegen/values.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "base/error.hpp"

namespace vcop::kernelc {
namespace {

using ValueMap = std::map<ir::VectorId, ValueId>;

constexpr std::array copy_roles{isa::Role::Read, isa::Role::Write, isa::Role::None};

/// The registers that an operand may be, and the rule in words.
struct OperandRule {
  isa::VRegSet allowed;
  std::string_view text;
};

constexpr OperandRule any_register{all_registers, ""};
constexpr OperandRule load_rule{even_registers, "a load needs an even register"};
constexpr OperandRule first_of_pair_rule{even_registers, "the first of a pair needs an even register"};
constexpr OperandRule second_of_pair_rule{odd_registers, "the second of a pair needs an odd register"};
constexpr OperandRule predicate_rule{predicate_registers, "a predicate is V1, V2 or V3"};
constexpr OperandRule offsets_rule{set_of(isa::scatter_register), "a scatter's offsets are in V0"};
constexpr OperandRule index_rule{set_of(isa::index_register), "a table's index is in V2"};
constexpr OperandRule weight_rule{set_of(isa::weight_register), "a histogram's weight is in V4"};
constexpr OperandRule entry_rule{set_of(isa::table_register), "a table's entries go to V0"};

bool is_plain_copy(const ir::Operation& operation) {
  const isa::Opcode opcode = operation.instruction.opcode;
  return (opcode == isa::Opcode::Or || opcode == isa::Opcode::And) &&
         operation.operands[0] == operation.operands[1];
}

class BlockBuilder {
 public:
  /// `current` has the value of each vector that is live before the command.
  BlockBuilder(ValueGraph& graph, const Liveness& liveness, Splitting splitting, ValueMap& current)
      : graph_(graph),
        index_(graph.blocks.size()),
        command_(graph.kernel->commands[index_]),
        liveness_(liveness),
        splitting_(splitting),
        current_(current) {
    block_.command = &command_;
  }

  /// Leaves in `current` the values that are live after the command.
  Block build() && {
    for (const auto& [vector, value] : current_) {
      graph_.values[value].last_command = index_;
      block_.values.push_back(value);
    }
    for (const ir::Statement* statement : statements_in(isa::Stage::Operate)) {
      for (const ir::VectorId vector : vectors_written(*statement)) last_change_[vector] = statement;
    }
    add_setters();
    for (const auto& [vector, statement] : last_change_) {
      if (liveness_.carried.contains(vector) && !current_.contains(vector)) define(vector);
    }
    const ValueMap homes = current_;
    block_.at_top = block_.values;

    keep_loads_last_changed_by(nullptr);
    for (const ir::Statement* statement : statements_in(isa::Stage::Operate)) {
      statement_ = statement;
      std::visit([&](const auto& action) { add(action); }, statement->action);
      keep_loads_last_changed_by(statement);
    }
    add_stores();
    end_iteration(homes);
    return std::move(block_);
  }

 private:
  std::vector<const ir::Statement*> statements_in(isa::Stage stage) const {
    std::vector<const ir::Statement*> statements;
    for (const ir::Statement& statement : command_.body) {
      if (stage_of(statement) == stage) statements.push_back(&statement);
    }
    return statements;
  }

  /// A table command has no room for copies.
  bool can_copy() const { return command_.frame.command.kind == isa::CommandKind::Comp; }
  std::optional<isa::VReg> named(ir::VectorId vector) const { return graph_.kernel->vectors[vector].named; }
  isa::VRegSet registers_of(ir::VectorId vector) const {
    return named(vector) ? set_of(*named(vector)) : all_registers;
  }

  ValueId new_value(ir::VectorId vector, isa::VRegSet allowed, Value::Kind kind = Value::Kind::Ordinary) {
    const auto value = static_cast<ValueId>(graph_.values.size());
    graph_.values.push_back({vector, kind, allowed, index_, index_});
    block_.values.push_back(value);
    return value;
  }
  ValueId define(ir::VectorId vector) { return current_[vector] = new_value(vector, registers_of(vector)); }
  ValueId use(ir::VectorId vector) {
    const auto found = current_.find(vector);
    if (found != current_.end()) return found->second;
    return new_value(vector, registers_of(vector), Value::Kind::Undefined);
  }

  ValueId require(ValueId value, const OperandRule& rule) {
    graph_.values[value].allowed &= rule.allowed;
    if (graph_.values[value].allowed == 0) {
      base::fail("bad-register", statement_->span, "{}, so it cannot be {}", rule.text,
                 graph_.vector_of(value).name);
    }
    return value;
  }

  void check_pair(ir::VectorId first, ir::VectorId second) const {
    if (!named(first) || !named(second) || named(first)->next() == *named(second)) return;
    base::fail("bad-register", statement_->span, "a pair is an even register and the next, not V{} and V{}",
               named(first)->number, named(second)->number);
  }

  ValueId add_copy(ValueId from, ValueId to, Step::Kind kind = Step::Kind::Copy) {
    block_.steps.push_back({kind, statement_, true, copy_roles, {from, to}});
    return to;
  }

  void add_setters() {
    for (const ir::Statement& statement : command_.body) {
      statement_ = &statement;
      if (const auto* init = std::get_if<ir::Init>(&statement.action)) {
        if (!liveness_.after_setup.contains(init->target)) continue;
        block_.setters.push_back({&statement, define(init->target)});
      } else if (const auto* load = std::get_if<ir::Load>(&statement.action)) {
        Access access{&statement, add_loaded(*load, load->target, load_rule)};
        if (load->second) {
          check_pair(load->target, *load->second);
          access.second = add_loaded(*load, *load->second, second_of_pair_rule);
        }
        block_.setters.push_back(access);
      }
    }
  }

  ValueId add_loaded(const ir::Load& load, ir::VectorId vector, const OperandRule& rule) {
    const ValueId value = require(define(vector), rule);
    const Repetition repetition = repetition_of(command_, load);
    if (can_copy() && repetition != Repetition::Certain && liveness_.after_setup.contains(vector)) {
      block_.doubtful_loads.push_back({statement_, repetition, value, value});
    }
    return value;
  }

  /// Null stands for the vectors that no operation changes.
  void keep_loads_last_changed_by(const ir::Statement* statement) {
    for (LoadedVector& loaded : block_.doubtful_loads) {
      const ir::VectorId vector = graph_.values[loaded.loaded].vector;
      const auto change = last_change_.find(vector);
      if ((change == last_change_.end() ? nullptr : change->second) != statement) continue;
      loaded.last = current_.at(vector);
      if (std::get<ir::Load>(loaded.load->action).loops_out > 0) continue;
      loaded.keeper =
          add_copy(loaded.last, new_value(vector, all_registers, Value::Kind::Keeper), Step::Kind::Keep);
    }
  }

  void add(const ir::Operation& operation) {
    const bool is_cmov = operation.instruction.opcode == isa::Opcode::Cmov;
    if (is_plain_copy(operation) || (is_cmov && !liveness_.partial_copies.contains(statement_))) {
      const ValueId from = use(operation.operands[0]);
      const ValueId to = define(operation.operands[is_cmov ? 1 : 2]);
      block_.steps.push_back({is_cmov ? Step::Kind::ConditionalCopy : Step::Kind::Copy,
                              statement_,
                              false,
                              copy_roles,
                              {from, to}});
      return;
    }

    const isa::OperationInfo& row = info(operation.instruction.opcode);
    const auto result = [&](int n) { return operation.results[n].value_or(operation.operands[n]); };
    Step step{.statement = statement_, .roles = row.roles};
    for (int n = 0; n < row.operand_count(); ++n) {
      if (!reads(row.roles[n])) continue;
      step.operands[n] = use(operation.operands[n]);
      if (!writes(row.roles[n])) continue;
      const isa::VRegSet allowed =
          result(n) == operation.operands[n] ? registers_of(result(n)) : all_registers;
      step.operands[n] = add_copy(step.operands[n], new_value(result(n), allowed));
    }
    for (int n = 0; n < row.operand_count(); ++n) {
      if (row.roles[n] == isa::Role::Write) step.operands[n] = define(result(n));
    }
    block_.steps.push_back(step);
    for (int n = 0; n < row.operand_count(); ++n) {
      if (!writes(row.roles[n])) continue;
      current_[result(n)] = step.operands[n];
      const bool is_elsewhere = graph_.values[step.operands[n]].allowed != registers_of(result(n));
      if (is_elsewhere) add_copy(step.operands[n], define(result(n)));
    }
  }

  void add(const ir::Lookup& lookup) {
    const ValueId index = require(use(lookup.index), index_rule);
    block_.steps.push_back(
        {.statement = statement_, .roles = copy_roles, .operands = {index, add_entry(lookup.result)}});
  }

  void add(const ir::HistogramUpdate& update) {
    const ValueId index = require(use(update.index), index_rule);
    const ValueId weight = require(use(update.weight), weight_rule);
    block_.steps.push_back({.statement = statement_,
                            .roles = {isa::Role::Read, isa::Role::Read, isa::Role::Write},
                            .operands = {index, weight, add_entry(update.result)}});
  }

  void add(const auto& /*not an operation*/) {}

  /// The machine reads a table with the loads, so its register is taken from the top of the iteration.
  ValueId add_entry(ir::VectorId vector) {
    block_.at_top.push_back(require(define(vector), entry_rule));
    return block_.at_top.back();
  }

  ValueId stored(ir::VectorId vector, const OperandRule& rule) {
    const ValueId value = use(vector);
    return require(can_copy() ? add_copy(value, new_value(vector, registers_of(vector))) : value, rule);
  }

  /// The copies that have the widest choice come first, so that they can vacate registers for the others.
  void add_stores() {
    for (const ir::Statement* statement : statements_in(isa::Stage::Store)) {
      block_.stores.push_back({statement});
    }
    const auto for_each_store = [&](const auto& place) {
      for (Access& access : block_.stores) {
        statement_ = access.statement;
        place(std::get<ir::Store>(statement_->action), access);
      }
    };
    for_each_store([&](const ir::Store& store, Access& access) {
      if (!store.second) access.value = stored(store.source, any_register);
    });
    for_each_store([&](const ir::Store& store, Access& access) {
      if (!store.second) return;
      check_pair(store.source, *store.second);
      access.value = stored(store.source, first_of_pair_rule);
      access.second = stored(*store.second, second_of_pair_rule);
    });
    for_each_store([&](const ir::Store& store, Access& access) {
      if (store.predicate) access.predicate = stored(*store.predicate, predicate_rule);
    });
    for_each_store([&](const ir::Store& store, Access& access) {
      if (store.offsets) access.offsets = stored(*store.offsets, offsets_rule);
    });
  }

  const ir::Statement* load_of(ValueId value) const {
    const auto found = std::ranges::find_if(block_.setters, [&](const Access& setter) {
      return stage_of(*setter.statement) == isa::Stage::Load &&
             (setter.value == value || setter.second == value);
    });
    return found == block_.setters.end() ? nullptr : found->statement;
  }

  /// `homes` has the values in which the next iteration looks for its vectors.
  void end_iteration(const ValueMap& homes) {
    ValueMap out;
    for (const ir::VectorId vector : liveness_.out) {
      ValueId value = use(vector);
      statement_ = last_change_.contains(vector) ? last_change_[vector] : load_of(value);
      if (can_copy() && !named(vector) && (splitting_ == Splitting::All || load_of(value) != nullptr)) {
        value = add_copy(value, new_value(vector, all_registers));
      }
      block_.preserved.push_back(out[vector] = value);
    }
    for (const auto& [vector, home] : homes) {
      if (can_copy() && !liveness_.carried.contains(vector)) continue;
      if (can_copy() && last_change_.contains(vector)) {
        statement_ = last_change_[vector];
        add_copy(current_.at(vector), home);
      }
      block_.preserved.push_back(home);
    }
    current_ = std::move(out);
  }

  ValueGraph& graph_;
  std::size_t index_;
  const ir::Command& command_;
  const Liveness& liveness_;
  Splitting splitting_;
  ValueMap& current_;
  std::map<ir::VectorId, const ir::Statement*> last_change_;
  const ir::Statement* statement_ = nullptr;
  Block block_;
};

}  // namespace

ValueGraph build_values(const ir::Kernel& kernel, const KernelLiveness& liveness, Splitting splitting) {
  ValueGraph graph{.kernel = &kernel};
  ValueMap current;
  for (const ir::VectorId vector : liveness.in) {
    current[vector] = static_cast<ValueId>(graph.values.size());
    graph.values.push_back({.vector = vector, .allowed = set_of(*kernel.vectors[vector].named)});
  }
  for (const Liveness& command : liveness.commands) {
    graph.blocks.push_back(BlockBuilder(graph, command, splitting, current).build());
  }
  return graph;
}

}  // namespace vcop::kernelc
