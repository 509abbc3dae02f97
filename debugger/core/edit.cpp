#include "debugger/core/edit.hpp"

#include <algorithm>

#include "debugger/core/error.hpp"

namespace vcop::debugger {
namespace {

struct ValueRange {
  std::int64_t least;
  std::int64_t most;
  std::string holder;
};

ValueRange range_of(const Lvalue& lvalue, const State& state) {
  constexpr std::int64_t lane_limit = std::int64_t{1} << (isa::lane_bits - 1);
  switch (lvalue.kind) {
    // As in the assembler, a bit pattern may be written signed or unsigned.
    case Lvalue::Kind::Vector: return {-lane_limit, 2 * lane_limit - 1, "a lane"};
    case Lvalue::Kind::Parameter:
      return {min_of(base::ElementType::S16), max_of(base::ElementType::U16), "a parameter"};
    case Lvalue::Kind::Generator:
      return {min_of(base::ElementType::S32), max_of(base::ElementType::S32), "a generator"};
    case Lvalue::Kind::Counter:
      return {0, state.run().parameters.trips(lvalue.number) - 1, fmt::format("I{}", lvalue.number + 1)};
    case Lvalue::Kind::Elements: break;
  }
  const base::ElementType type = state.program()[lvalue.buffer].type;
  return {min_of(type), max_of(type), fmt::format("an element of {}", name(type))};
}

void keep_counters_in_range(emu::CommandRun& run) {
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    run.counters[loop] = std::min<std::int64_t>(run.counters[loop], run.parameters.trips(loop) - 1);
  }
}

}  // namespace

void Edit::check(const State& state) const {
  if (lvalue.kind == Lvalue::Kind::Vector && lvalue.number < 0) {
    fail("{} is in no register here, so nothing would read what is set", lvalue.vector_name);
  }
  if (lvalue.kind == Lvalue::Kind::Parameter && lvalue.number < isa::first_block_parameter) {
    fail("P{0} is always {0}", lvalue.number);
  }
  if (lvalue.belongs_to_command() && !state.running()) {
    fail("counters, generators and parameters belong to a command, and none is running");
  }
  if (values.size() != 1 && std::ssize(values) != lvalue.count) {
    fail("there are {} values for {}; give one for each, or one for all", values.size(), lvalue.count);
  }
  const ValueRange range = range_of(lvalue, state);
  for (const std::int64_t value : values) {
    if (value < range.least || value > range.most) {
      fail("{} does not fit {}, which takes {} to {}", value, range.holder, range.least, range.most);
    }
  }
}

void Edit::apply(State& state) const {
  const int shown = state.core();
  state.show_core(core);
  if (!lvalue.belongs_to_command() || state.running()) apply_to_shown_core(state);
  state.show_core(shown);
}

void Edit::apply_to_shown_core(State& state) const {
  emu::Machine& machine = state.sequencer().machine();
  emu::CommandRun& run = state.sequencer().core().run();
  for (std::int64_t k = 0; k < lvalue.count; ++k) {
    const std::int64_t value = values[values.size() == 1 ? 0 : k];
    switch (lvalue.kind) {
      case Lvalue::Kind::Vector:
        machine.vectors[lvalue.number][lvalue.at(k)] = base::signed_bits(value, isa::lane_bits);
        break;
      case Lvalue::Kind::Elements:
        machine.set_element(state.program(), lvalue.buffer, lvalue.at(k), value);
        break;
      case Lvalue::Kind::Generator: run.agens[lvalue.number] = value; break;
      case Lvalue::Kind::Counter: run.counters[lvalue.number] = static_cast<std::int32_t>(value); break;
      case Lvalue::Kind::Parameter:
        run.parameters.values[lvalue.number] = static_cast<std::uint16_t>(value);
        run.increments = isa::increments(*run.command, run.parameters);
        break;
    }
  }
  keep_counters_in_range(run);
  if (lvalue.belongs_to_command()) state.forbid_leaps();
  if (lvalue.kind == Lvalue::Kind::Vector) state.written().add(isa::set_of(isa::VReg(lvalue.number)));
  if (lvalue.kind == Lvalue::Kind::Elements) {
    state.written().add(bytes_of(state.program(), machine, lvalue.buffer));
  }
}

}  // namespace vcop::debugger
