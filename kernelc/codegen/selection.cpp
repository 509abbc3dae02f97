#include "kernelc/codegen/selection.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace vcop::kernelc {
namespace {

isa::Operation move_between(isa::VReg from, isa::VReg to) {
  return {.opcode = isa::Opcode::Or, .operands = {from, from, to}};
}

class Emitter {
 public:
  Emitter(const ValueGraph& graph, const Block& block, std::span<const isa::VReg> registers)
      : graph_(graph), block_(block), registers_(registers), result_(block.command->frame) {}

  isa::KernelCommand emit() && {
    for (const Access& setter : block_.setters) {
      if (const auto* init = std::get_if<ir::Init>(&setter.statement->action)) {
        add_setter(init->instruction, setter);
      }
    }
    for (const ir::Statement& statement : block_.command->body) {
      if (const auto* agen = std::get_if<isa::Agen>(&statement.action)) add(*agen, &statement);
    }
    for (const Access& setter : block_.setters) {
      if (const auto* load = std::get_if<ir::Load>(&setter.statement->action)) {
        add_setter(load->instruction, setter);
      }
    }

    const Selection selection = select_instructions(graph_, block_, registers_);
    for (const Step* step : selection.steps) {
      if (step->is_added) {
        add_copy(step->operands[0], step->operands[1], step->statement);
      } else {
        std::visit([&](const auto& action) { add_step(action, *step); }, step->statement->action);
      }
    }
    for (const Selection::SelfCopy& copy : selection.self_copies) {
      add_copy(copy.value, copy.value, copy.store);
    }
    for (std::size_t n = 0; n < block_.stores.size(); ++n) {
      add_store(block_.stores[n], selection.store_sources[n]);
    }
    return std::move(result_);
  }

 private:
  void add(const isa::Instruction& instruction, const ir::Statement* source) {
    isa::Statement& statement = result_.command.body.emplace_back(isa::Statement{instruction});
    statement.span = source != nullptr ? source->span : result_.command.span;
    if (source != nullptr) statement.allowed = source->allowed;
    result_.pointers.push_back(source != nullptr && memory_operand(instruction) ? source->pointer
                                                                                : std::nullopt);
  }

  /// Records what the latest statement calls a register.
  void name(isa::VReg target, ir::VectorId vector, bool is_result) {
    std::vector<isa::RegisterName>& names = result_.command.body.back().names;
    isa::RegisterName entry{
        .target = target, .name = graph_.kernel->vectors[vector].name, .is_result = is_result};
    if (std::ranges::find(names, entry) == names.end()) names.push_back(std::move(entry));
  }
  void name_source(std::optional<ValueId> value) {
    if (value) name(registers_[*value], graph_.values[*value].vector, false);
  }
  void name_result(std::optional<ValueId> value) {
    if (value) name(registers_[*value], graph_.values[*value].vector, true);
  }

  void add_setter(auto instruction, const Access& setter) {
    instruction.target = registers_[setter.value];
    add(instruction, setter.statement);
    name_result(setter.value);
    name_result(setter.second);
  }

  void add_copy(ValueId from, ValueId to, const ir::Statement* cause) {
    add(move_between(registers_[from], registers_[to]), cause);
    name_source(from);
    name_result(to);
  }

  void add_step(const ir::Operation& operation, const Step& step) {
    isa::Operation instruction = operation.instruction;
    const isa::OperationInfo& row = info(instruction.opcode);
    for (int n = 0; n < row.operand_count(); ++n) {
      const int place = step.kind == Step::Kind::Copy ? std::max(n - 1, 0) : n;
      instruction.operands[n] = registers_[step.operands[place]];
    }
    add(instruction, step.statement);
    for (int n = 0; n < row.operand_count(); ++n) {
      const isa::VReg target = instruction.operands[n];
      if (reads(row.roles[n])) name(target, operation.operands[n], false);
      if (writes(row.roles[n])) name(target, operation.results[n].value_or(operation.operands[n]), true);
    }
  }

  void add_step(const ir::Lookup& lookup, const Step& step) {
    std::visit([&](const auto& instruction) { add(instruction, step.statement); }, lookup.instruction);
    name_source(step.operands[0]);
    name_result(step.operands[1]);
  }

  void add_step(const ir::HistogramUpdate& update, const Step& step) {
    const auto [index, weight, bin] = step.operands;
    const isa::HistLoad& load = update.instruction;
    add(load, step.statement);
    name_source(index);
    name_result(bin);
    add(isa::Operation{.opcode = isa::Opcode::Add,
                       .operands = {isa::table_register, isa::weight_register, isa::table_register}},
        step.statement);
    name_source(bin);
    name_source(weight);
    name_result(bin);
    add(isa::HistStore{load.type, load.tables, load.base, load.agen}, step.statement);
    name_source(bin);
    name_source(index);
  }

  void add_step(const auto& /*not an operation*/, const Step& /*step*/) {}

  void add_store(const Access& access, isa::VReg source) {
    isa::Store store = std::get<ir::Store>(access.statement->action).instruction;
    store.source = source;
    store.predicate = access.predicate ? std::optional(registers_[*access.predicate]) : std::nullopt;
    add(store, access.statement);
    name(source, graph_.values[access.value].vector, false);
    for (const auto& other : {access.second, access.predicate, access.offsets}) name_source(other);
  }

  const ValueGraph& graph_;
  const Block& block_;
  std::span<const isa::VReg> registers_;
  isa::KernelCommand result_;
};

}  // namespace

Selection select_instructions(const ValueGraph& graph, const Block& block,
                              std::span<const isa::VReg> registers) {
  Selection selection;
  std::array<int, isa::vector_count> contents{};  // equal where the registers are sure to be
  std::iota(contents.begin(), contents.end(), 0);
  int next_number = isa::vector_count;
  isa::VRegSet storable = storable_registers;

  for (const Step& step : block.steps) {
    const int source = contents[registers[step.operands[0]].number];
    if (step.kind == Step::Kind::Keep) continue;
    if (step.kind != Step::Kind::Operation &&
        (graph.values[step.operands[0]].kind == Value::Kind::Undefined ||
         contents[registers[step.operands[1]].number] == source)) {
      continue;
    }
    selection.steps.push_back(&step);
    for (std::size_t n = 0; n < step.roles.size(); ++n) {
      if (!writes(step.roles[n])) continue;
      const isa::VReg target = registers[step.operands[n]];
      contents[target.number] = step.kind == Step::Kind::Copy ? source : next_number++;
      storable |= set_of(target);
    }
  }

  const auto make_storable = [&](ValueId value, const Access& store) {
    if ((storable & set_of(registers[value])) == 0) selection.self_copies.push_back({value, store.statement});
    storable |= set_of(registers[value]);
    return registers[value];
  };
  for (const Access& store : block.stores) {
    if (!store.second) continue;
    make_storable(store.value, store);
    make_storable(*store.second, store);
  }
  const auto source_of = [&](const Access& store) {
    const isa::VReg own = registers[store.value];
    for (int n = 0; n < isa::vector_count && (storable & set_of(own)) == 0; ++n) {
      if ((storable & set_of(isa::VReg(n))) != 0 && contents[n] == contents[own.number]) return isa::VReg(n);
    }
    return make_storable(store.value, store);
  };
  for (const Access& store : block.stores) selection.store_sources.push_back(source_of(store));
  return selection;
}

isa::KernelCommand emit_command(const ValueGraph& graph, const Block& block,
                                std::span<const isa::VReg> registers) {
  return Emitter(graph, block, registers).emit();
}

}  // namespace vcop::kernelc
