#include "debugger/core/parameter_sources.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "emu/element.hpp"

namespace vcop::debugger {
namespace {

/// A 32-bit parameter has a formula for each half, and both read the same elements.
const isa::Formula* formula_for(const isa::Command& command, const isa::Init& init) {
  const auto found =
      std::ranges::find(command.late_parameters, init.source, &isa::ParameterFormula::parameter);
  return found == command.late_parameters.end() ? nullptr : &found->value;
}

/// The place and the value of a leaf of a formula, which reads a frame or a local memory.
ValueNode read_leaf(const State& state, const isa::Reference& leaf) {
  const isa::Program& program = state.program();
  if (leaf.source == isa::on_frame) {
    const auto frame = static_cast<isa::BufferId>(leaf.which);
    std::int64_t index = 0;
    for (std::size_t axis = 0; axis < leaf.subscripts.size(); ++axis) {
      isa::check_range(leaf.subscripts[axis], {0, program[frame].shape[axis] - 1}, "the index", leaf.span);
      index = index * program[frame].shape[axis] + leaf.subscripts[axis];
    }
    return present_value(state, {Lvalue::Kind::Elements, 0, frame, index});
  }
  const auto type = static_cast<base::ElementType>(leaf.which);
  const isa::Address address = isa::Base::decode(static_cast<std::uint32_t>(leaf.subscripts[0])).address;
  if (!isa::region_at(address) || isa::region_at(address) != isa::region_at(address + size_of(type) - 1)) {
    fail("there is no memory at {:#x}", address);
  }
  MemoryPlace place{{emu::Rows::local, state.machine().physical_of(address), size_of(type)},
                    type,
                    program.buffer_at(address)};
  place.offset = address - (place.buffer ? program[*place.buffer].address : 0);
  place.set_bytes = set_bytes_of(state.machine(), place.bytes);
  return {place, emu::read_element(&state.machine().memory.bytes()[place.bytes.offset], type)};
}

void add_reads(std::vector<ScalarRead>& reads, const State& state, const isa::Command& command,
               const isa::Statement& statement, const TilePosition& tile) {
  isa::Environment environment{.core = state.core()};
  std::ranges::copy(tile.counters, environment.counters.begin());
  environment.read = [&](const isa::Reference& leaf) {
    const ValueNode read = read_leaf(state, leaf);
    reads.push_back(
        {&statement, static_cast<int>(environment.repeat), std::get<MemoryPlace>(read.place), read.value});
    return read.value;
  };
  for (; environment.repeat < command.runs; ++environment.repeat) {
    try {
      formula_for(command, std::get<isa::Init>(statement.instruction))->evaluate(environment);
    } catch (const base::Error&) {
      // The scalar core did not fault, so this is a run that does not happen.
      return;
    }
  }
}

}  // namespace

bool is_from_data(const isa::Command& command, const isa::Init& init) {
  return formula_for(command, init) != nullptr;
}

std::vector<ScalarRead> scalar_reads(const State& state, const isa::Command& first,
                                     const TilePosition& tile) {
  std::vector<ScalarRead> reads;
  if (!first.origin && first.late_parameters.empty()) return reads;
  const std::vector<const isa::Command*> commands = state.program().commands();
  for (auto at = std::ranges::find(commands, &first);
       at != commands.end() && (*at == &first || (*at)->continues_call); ++at) {
    for (const isa::Statement& statement : (*at)->body) {
      const auto* init = std::get_if<isa::Init>(&statement.instruction);
      if (init != nullptr && is_from_data(**at, *init)) add_reads(reads, state, **at, statement, tile);
    }
  }
  return reads;
}

std::optional<MemoryPlace> parameter_place(const Producer& init, emu::PhysicalAddress block) {
  const auto& instruction = std::get<isa::Init>(init.statement->instruction);
  const isa::Command& command = *init.setup->command;
  const int slot = instruction.source.number - isa::first_block_parameter;
  const auto rewrites = [&](const isa::Column& column) {
    return std::cmp_equal(column.slot, init.setup->repeat * command.block_size() + slot);
  };
  if (instruction.counter() || slot < 0 || slot >= command.block_size() ||
      std::ranges::any_of(command.columns, rewrites) || is_from_data(command, instruction)) {
    return std::nullopt;
  }
  return MemoryPlace{.bytes = {emu::Rows::local, block + 2 * slot, size_of(instruction.type)},
                     .type = instruction.type,
                     .buffer = std::nullopt,
                     .offset = command.block_address(init.setup->repeat) + 2 * slot,
                     .set_bytes = 0xF};
}

}  // namespace vcop::debugger
