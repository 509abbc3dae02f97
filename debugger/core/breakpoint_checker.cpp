#include "debugger/core/breakpoint_checker.hpp"

#include <algorithm>

#include "debugger/core/error.hpp"

namespace vcop::debugger {
namespace {

using Kind = Breakpoint::Kind;

bool watches_memory(const Breakpoint& breakpoint) {
  return breakpoint.lvalue && breakpoint.lvalue->kind == Lvalue::Kind::Elements;
}

bool cares(const Breakpoint& breakpoint, bool is_write) {
  return breakpoint.kind == Kind::Access || (breakpoint.kind == Kind::Change) == is_write;
}

bool names(const isa::Statement& statement, const Lvalue& lvalue, bool as_result) {
  return std::ranges::any_of(statement.names, [&](const isa::RegisterName& named) {
    return named.name == lvalue.vector_name && named.is_result == as_result;
  });
}

bool reads(const isa::Statement& statement, const Lvalue& lvalue) {
  if (!lvalue.vector_name.empty()) return names(statement, lvalue, false);
  const isa::Instruction& instruction = statement.instruction;
  const auto operand = isa::memory_operand(instruction);
  const auto* init = std::get_if<isa::Init>(&instruction);
  switch (lvalue.kind) {
    case Lvalue::Kind::Vector: return (isa::registers_read(instruction) >> lvalue.number & 1) != 0;
    case Lvalue::Kind::Parameter: return (isa::parameters_named(instruction) >> lvalue.number & 1) != 0;
    case Lvalue::Kind::Generator: return operand && operand->agen == isa::AReg(lvalue.number);
    case Lvalue::Kind::Counter: return init != nullptr && init->counter() == lvalue.number;
    case Lvalue::Kind::Elements: break;
  }
  return false;
}

bool writes(const isa::Statement& statement, const Lvalue& lvalue) {
  if (!lvalue.vector_name.empty()) return names(statement, lvalue, true);
  return lvalue.kind == Lvalue::Kind::Vector &&
         (isa::registers_written(statement.instruction) >> lvalue.number & 1) != 0;
}

/// At a VLOOP the loop counters are always 0, so a condition on them is tried as each iteration starts.
bool stands_at(const Breakpoint& breakpoint, const State& state, ProgramPoint program_point) {
  const auto has = [&](ProgramPoint point) { return breakpoint.location.contains(point); };
  if (!breakpoint.condition || !breakpoint.condition->reads_loop_counter()) return has(program_point);
  if (!state.running()) return state.command() == nullptr && has(program_point);
  return has(program_point) || (has(state.run().command) && state.starts_iteration());
}

}  // namespace

BreakpointChecker::BreakpointChecker(History& history, const Breakpoints& breakpoints) : history_(history) {
  for (const Breakpoint& breakpoint : breakpoints) {
    if (breakpoint.enabled && breakpoint.kind == Kind::Break) breaks_.push_back(&breakpoint);
    if (breakpoint.enabled && breakpoint.kind != Kind::Break) watches_.push_back({&breakpoint});
  }
}

std::optional<Hit> BreakpointChecker::breakpoint() const {
  if (breaks_.empty()) return std::nullopt;
  const ProgramPoint program_point = program_point_of(now());
  for (const Breakpoint* breakpoint : breaks_) {
    if (!stands_at(*breakpoint, now(), program_point)) continue;
    if (std::optional<Hit> hit = test_condition(*breakpoint)) return hit;
  }
  return std::nullopt;
}

std::vector<Hit> BreakpointChecker::step() {
  std::vector<Hit> hits;
  // When the turn passes, what is watched differs without anything having changed it.
  if (watches_.empty() || now().waits()) {
    history_.step();
    return hits;
  }
  const bool has_jumped = now().time() != valued_at_ || history_.edits().contains(now().time());
  for (Watch& watch : watches_) {
    watch.effect = {};
    if (has_jumped) update_values(watch, true);
  }
  before_move_.reset();
  history_.step(this, [&] {
    for (Watch& watch : watches_) {
      if (std::optional<Hit> hit = tripped(watch)) hits.push_back(std::move(*hit));
    }
  });
  valued_at_ = now().time();
  return hits;
}

bool BreakpointChecker::leap(Horizon horizon) {
  if (!now().can_leap() || now().run_began() == stoppable_run_) return false;
  if (may_stop_run()) {
    stoppable_run_ = now().run_began();
    return false;
  }
  const bool is_valued = now().time() == valued_at_ && !history_.edits().contains(now().time());
  if (!history_.leap(horizon)) return false;
  if (is_valued) valued_at_ = now().time();
  return true;
}

bool BreakpointChecker::may_stop_run() const {
  if (empty()) return false;
  const WrittenPlaces written = WrittenPlaces::by_command(now().sequencer());
  return std::ranges::any_of(breaks_, [&](const Breakpoint* each) { return may_hold(*each, written); }) ||
         std::ranges::any_of(watches_,
                             [&](const Watch& each) { return may_trip(*each.breakpoint, written); });
}

bool BreakpointChecker::may_hold(const Breakpoint& breakpoint, const WrittenPlaces& written) const {
  const std::optional<Expression>& condition = breakpoint.condition;
  const isa::Command& command = *now().run().command;
  if (condition && condition->reads_loop_counter() && breakpoint.location.contains(&command)) return true;
  return breakpoint.location.has_statement_of(command) &&
         (!condition || condition->may_change(now(), written) || test_condition(breakpoint).has_value());
}

bool BreakpointChecker::may_trip(const Breakpoint& breakpoint, const WrittenPlaces& written) const {
  if (!watches_memory(breakpoint)) {
    return breakpoint.kind != Kind::Change || breakpoint.subject->may_change(now(), written);
  }
  // A load may pass the end of its buffer, and so read any other.
  const ByteRange bytes = bytes_of(now().program(), now().machine(), breakpoint.lvalue->buffer);
  return breakpoint.kind == Kind::Change ? written.contains(bytes) : bytes.space == emu::Rows::local;
}

void BreakpointChecker::executing(const emu::Context& /*context*/, const isa::Statement& statement) {
  for (Watch& watch : watches_) {
    const Breakpoint& breakpoint = *watch.breakpoint;
    if (breakpoint.kind == Kind::Change) continue;
    watch.effect.register_used = reads(statement, *breakpoint.lvalue) ||
                                 (breakpoint.kind == Kind::Access && writes(statement, *breakpoint.lvalue));
  }
}

void BreakpointChecker::accessing(const emu::Context& /*context*/, const isa::Statement& /*statement*/,
                                  const emu::Access& access) {
  const emu::Machine& machine = now().machine();
  for (int element = 0; access.is_store && element < emu::Access::max_elements; ++element) {
    if (access.is_enabled(element)) note_write(machine, bytes_of(machine, access, element));
  }
  for (Watch& watch : watches_) {
    if (!watches_memory(*watch.breakpoint) || !cares(*watch.breakpoint, access.is_store)) continue;
    const Lvalue& lvalue = *watch.breakpoint->lvalue;
    for (int element = 0; element < emu::Access::max_elements; ++element) {
      if (!access.is_enabled(element)) continue;
      any_element(lvalue, machine, bytes_of(machine, access, element), [&](std::int64_t index) {
        const std::int64_t value = machine.element(now().program(), lvalue.buffer, index);
        watch.effect.touches.push_back({index, value, element % isa::lane_count});
        return false;
      });
    }
  }
}

void BreakpointChecker::executed(const emu::Context& /*context*/, const isa::Statement& statement) {
  for (Watch& watch : watches_) {
    const std::optional<Lvalue>& lvalue = watch.breakpoint->lvalue;
    if (watch.effect.register_used || !watch.effect.touches.empty() ||
        (lvalue && writes(statement, *lvalue))) {
      test_condition_early(watch);
    }
  }
}

void BreakpointChecker::moving(const emu::Machine& machine, const emu::Move& move) {
  const isa::Program& program = now().program();
  const bool has_source = move.descriptor.role != isa::Descriptor::Role::Fill;
  note_write(machine, {emu::Rows::target_of(program, move).space, move.physical_target.value_or(0),
                       program[move.descriptor.target.buffer].bytes()});
  for (Watch& watch : watches_) {
    const Breakpoint& breakpoint = *watch.breakpoint;
    if (!watches_memory(breakpoint)) continue;
    std::optional<Touch> touch;
    if (cares(breakpoint, true)) {
      touch = first_touch(*breakpoint.lvalue, emu::Rows::target_of(program, move), false);
    }
    if (!touch && cares(breakpoint, false) && has_source) {
      touch = first_touch(*breakpoint.lvalue, emu::Rows::source_of(program, move), false);
    }
    if (!touch) continue;
    test_condition_early(watch);
    watch.effect.touches.push_back(*touch);
    watch.effect.moved_into = breakpoint.kind == Kind::Change;
    if (watch.effect.moved_into && !before_move_) before_move_ = std::make_unique<emu::Machine>(machine);
  }
}

std::optional<Hit> BreakpointChecker::test_condition(const Breakpoint& breakpoint) const {
  try {
    if (breakpoint.condition && breakpoint.condition->evaluate(StateView(now())) == 0) return std::nullopt;
    return Hit{breakpoint.number};
  } catch (const base::Error& error) {
    return Hit{.number = breakpoint.number, .problem = error.what()};
  }
}

void BreakpointChecker::test_condition_early(Watch& watch) const {
  watch.effect.verdict = test_condition(*watch.breakpoint);
  watch.effect.tested = true;
}

void BreakpointChecker::note_write(const emu::Machine& machine, const ByteRange& bytes) {
  for (Watch& watch : watches_) {
    if (watches_memory(*watch.breakpoint)) continue;
    for (const isa::BufferId id : watch.breakpoint->subject->buffers()) {
      if (!(bytes_of(now().program(), machine, id) & bytes).empty()) watch.effect.buffer_written = true;
    }
  }
}

/// What has no value here, such as a tile's counter outside its block, has empty values.
void BreakpointChecker::update_values(Watch& watch, bool always) const {
  if (watches_memory(*watch.breakpoint)) return;
  const Expression& subject = *watch.breakpoint->subject;
  const StateView view(now());
  std::vector<std::int64_t> inputs = subject.other_inputs(view);
  if (!always && !watch.effect.buffer_written && inputs == watch.other_inputs) return;
  watch.other_inputs = std::move(inputs);
  try {
    watch.values = subject.values(view, isa::lane_count);
  } catch (const base::Error&) {
    watch.values.clear();
  }
}

/// Visits the index of each element of `lvalue` that has a byte among `bytes`, until `visit` returns true.
template <class Visit>
bool BreakpointChecker::any_element(const Lvalue& lvalue, const emu::Machine& machine, const ByteRange& bytes,
                                    Visit visit) const {
  const isa::Buffer& buffer = now().program()[lvalue.buffer];
  const int size = size_of(buffer.type);
  const ByteRange whole = bytes_of(now().program(), machine, lvalue.buffer);
  const ByteRange part{whole.space, whole.offset + lvalue.first * size,
                       (lvalue.at(lvalue.count - 1) + 1 - lvalue.first) * size};
  const ByteRange shared = bytes & (buffer.tables == 0 ? part : whole);
  if (shared.empty()) return false;
  for (std::int64_t at = (shared.offset - whole.offset) & -size; at < shared.end() - whole.offset;
       at += size) {
    const std::int64_t index = buffer.index_at(at).value_or(-1);
    if (lvalue.contains(index) && visit(index)) return true;
  }
  return false;
}

/// The first watched element among some rows; with `changed`, the first that the transfer has changed.
std::optional<BreakpointChecker::Touch> BreakpointChecker::first_touch(const Lvalue& lvalue,
                                                                       const emu::Rows& rows,
                                                                       bool changed) const {
  const emu::Machine& before = changed ? *before_move_ : now().machine();
  std::optional<Touch> touch;
  rows.all_of([&](std::int64_t row) {
    return !any_element(lvalue, before, {rows.space, row, rows.length}, [&](std::int64_t index) {
      const std::int64_t value = before.element(now().program(), lvalue.buffer, index);
      if (changed && value == now().machine().element(now().program(), lvalue.buffer, index)) return false;
      touch = {index, value, std::nullopt};
      return true;
    });
  });
  return touch;
}

std::optional<Hit> BreakpointChecker::tripped(Watch& watch) const {
  const Breakpoint& breakpoint = *watch.breakpoint;
  Hit hit{.number = breakpoint.number, .by_instruction = watch.effect.tested};
  if (watches_memory(breakpoint)) {
    if (!describe_memory(watch, hit)) return std::nullopt;
  } else {
    const bool loops_changed_it = watch.effect.register_used && breakpoint.lvalue->belongs_to_command();
    // The first value of a kernel's vector counts as a change.
    const bool is_kernel_vector = breakpoint.lvalue && !breakpoint.lvalue->vector_name.empty();
    hit.before = watch.values;
    update_values(watch, false);
    hit.after = loops_changed_it ? hit.before : watch.values;
    const bool changed =
        hit.after != hit.before && !hit.after.empty() && (!hit.before.empty() || is_kernel_vector);
    if (breakpoint.kind == Kind::Change ? !changed : !watch.effect.register_used) return std::nullopt;
    hit.subject = breakpoint.subject->text();
  }
  if (!watch.effect.tested) watch.effect.verdict = test_condition(breakpoint);
  if (!watch.effect.verdict) return std::nullopt;
  hit.problem = watch.effect.verdict->problem;
  return hit;
}

bool BreakpointChecker::describe_memory(Watch& watch, Hit& hit) const {
  const isa::Program& program = now().program();
  const Lvalue& lvalue = *watch.breakpoint->lvalue;
  if (watch.effect.moved_into) {
    watch.effect.touches.clear();
    for (const emu::Move& move : now().moves()) {
      const std::optional<Touch> touch = first_touch(lvalue, emu::Rows::target_of(program, move), true);
      if (touch) watch.effect.touches.push_back(*touch);
    }
  }
  for (const Touch& touch : watch.effect.touches) {
    // A read may be a tile's last step, after which the buffer is another copy.
    const bool only_read = watch.breakpoint->kind == Kind::Read;
    const std::int64_t value =
        only_read ? touch.before : now().machine().element(program, lvalue.buffer, touch.index);
    if (watch.breakpoint->kind == Kind::Change && value == touch.before) continue;
    hit.subject = element_name(program[lvalue.buffer], touch.index);
    hit.before = {touch.before};
    hit.after = {value};
    hit.lane = touch.lane;
    return true;
  }
  return false;
}

}  // namespace vcop::debugger
